import { relative } from "node:path";
import { shown } from "../../text.js";
import { paint } from "../colour.js";
import { command, EXIT } from "../command.js";
import { findingLines } from "../findings.js";

export const install = command({
  name: "install",
  group: "setup",
  summary: "Put the git hooks, and an agent client's hooks, in place",
  details:
    "Run it once in each clone; it covers all the clone's worktrees. Hooks that are already there keep " +
    "running. In a bare repository it installs the pre-receive guard. It exits 1 if a step is left to do by hand.",
  flags: {
    for: { value: "CLIENT,...", repeatable: true, summary: "Guard this client's edits too: claude" },
    user: { summary: "Put the client's hooks in your own settings, not the project's" },
  },
  examples: [
    ["install", "Guard commits and pushes in this clone"],
    ["install --for claude", "Also stop Claude Code before it edits another agent's file"],
  ],
  async run({ invocation, flags }) {
    const { install } = await import("../../actions/install.js");
    return install(invocation, { clients: flags.for, user: flags.user });
  },
  show({ install: { hooks, remote, findings, trial } }, { invocation }) {
    const place = (file: string): string => {
      const near = relative(invocation.cwd, file);
      return shown(near.startsWith("..") ? file : near);
    };
    const home = remote ? `claims go to ${remote}` : "claims stay in this clone, shared by its worktrees";
    const invitation = "To see a commit refused, paste this. It cleans up after itself.";
    return [
      ...hooks.map(({ name, file }) => `${paint("green", "installed")} ${name} in ${place(file)}`),
      ...(remote || trial.length > 0 ? [home] : []),
      ...findings.flatMap((finding) => ["", ...findingLines(finding)]),
      ...(trial.length > 0 ? ["", invitation, "", ...trial.map((line) => `  ${line}`)] : []),
    ];
  },
  exitCode: ({ install }) => (install.findings.length > 0 ? EXIT.failure : EXIT.done),
});
