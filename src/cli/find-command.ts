import { ClaimError } from "../errors.js";
import { quoted } from "../text.js";
import type { Command } from "./command.js";

/** Takes the command's name out of the arguments. Only `--as` and `--json` may come before it. */
export function findCommand(
  args: readonly string[],
  commands: readonly Command[],
): { command: Command; rest: readonly string[] } {
  let start = 0;
  while (/^--(json$|as$|as=)/.test(args[start] ?? "")) start += args[start] === "--as" ? 2 : 1;
  const typed = start < args.length ? args.slice(start) : ["list"];
  const command = commands.find(({ name }) => name.split(" ").every((word, at) => word === typed[at]));
  if (!command)
    throw new ClaimError("bad-usage", `${quoted(typed[0] ?? "")} is not a command`, "see `git claim -h`");
  return { command, rest: [...args.slice(0, start), ...typed.slice(command.name.split(" ").length)] };
}
