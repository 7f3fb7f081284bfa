import { resolve } from "node:path";
import type { Run } from "../local/callers.js";
import { withoutCredentials } from "../text.js";
import { HOOKED } from "./runs.js";
import { optionsOf } from "./shell/options.js";
import { stepsOf } from "./shell/steps.js";
import { programOf } from "./shell/wrappers.js";

const MOST_RUNS = 50;
const LOOP = /(^|[;&|(\n])\s*(do|xargs|parallel)\s|\s-exec\s/;

/** Each `git claim` in a shell command, and each git command that runs our hooks. */
export function gitRuns(command: string, cwd: string): Run[] {
  const repeats = LOOP.test(command);
  return stepsOf(command, cwd)
    .flatMap((step) => runOf(step.words, step.cwd) ?? [])
    .slice(0, MOST_RUNS)
    .map((run) => ({ ...run, repeats }));
}

function runOf(words: string[], cwd: string): Run | undefined {
  const program = programOf(words);
  if (program === "git-claim") return { kind: "claim", words: stored(words.slice(1)), cwd };
  if (program === "npx") {
    const at = words.findIndex((word) => /^git-claim(@|$)/.test(word));
    return at < 0 ? undefined : { kind: "claim", words: stored(words.slice(at + 1)), cwd };
  }
  if (program !== "git") return undefined;
  const git = optionsOf(words.slice(1), { valued: "-C -c --namespace --config-env", ordered: true });
  const [command = "", ...args] = git.operands;
  const folders = git.values("-C");
  const folder = folders.some((one) => one.includes("$_")) ? undefined : resolve(cwd, ...folders);
  if (command === "claim") return { kind: "claim", words: stored(args), cwd: folder };
  const isHooked = Object.values(HOOKED).flat().includes(command);
  return isHooked ? { kind: "git", words: stored(git.operands), cwd: folder } : undefined;
}

function stored(words: readonly string[]): Run["words"] {
  return words.map((word) => (word === "$_" ? null : withoutCredentials(word)));
}
