import { counted } from "../../text.js";
import { paint } from "../colour.js";
import { command, EXIT } from "../command.js";
import { NO_FETCH } from "../flags.js";

export const check = command({
  name: "check",
  summary: "Ask whether you may touch paths",
  group: "everyday",
  details: "Exits 0 if they are free or yours, 2 if another agent holds one, and 3 if that cannot be known.",
  positionals: [{ name: "PATH", many: true }],
  flags: { ...NO_FETCH },
  examples: [["check src/auth/token.ts", "Ask before you edit"]],
  async run({ words, flags, workspace }) {
    const { check } = await import("../../actions/check.js");
    return check(await workspace(), { paths: words, fetch: !flags["no-fetch"] });
  },
  show: ({ checked, coordination }) => [
    coordination === "known"
      ? `${paint("green", "clear:")} no other agent's claim is in the way (${counted(checked, "path")} checked)`
      : `${paint("yellow", "unknown:")} no known claim is in the way (${counted(checked, "path")} checked)`,
  ],
  exitCode: ({ coordination }) => (coordination === "known" ? EXIT.done : EXIT.unknown),
});
