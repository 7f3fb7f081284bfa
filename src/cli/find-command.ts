import type { ClaimError } from "../errors.js";
import { quoted } from "../text.js";
import { COMMANDS } from "./catalog.js";
import type { Command, Description } from "./command.js";
import { help } from "./commands/help.js";
import { version } from "./commands/version.js";
import { badUsage, nearest } from "./usage.js";

/** Takes the command's name out of the arguments. Only `--as` and `--json` may come before it. */
export function findCommand(args: readonly string[]): { command: Command; rest: readonly string[] } {
  let start = 0;
  while (/^--(json$|as$|as=)/.test(args[start] ?? "")) start += args[start] === "--as" ? 2 : 1;
  const before = args.slice(0, start);
  const typed = start < args.length ? args.slice(start) : ["list"];
  const command = [...COMMANDS, version].find(({ name }) =>
    name.split(" ").every((word, at) => word === typed[at]),
  );
  if (command) return { command, rest: [...before, ...typed.slice(command.name.split(" ").length)] };
  if (asksForHelp(typed[0])) return { command: help, rest: [...before, ...typed.slice(1)] };
  if (asksForHelp(typed[1])) return { command: help, rest: [...before, ...typed.slice(0, 1)] };
  throw notACommand(typed, COMMANDS);
}

export function notACommand(
  [first = "", second]: readonly string[],
  commands: readonly Description[],
): ClaimError {
  if (first.startsWith("-")) return badUsage("", `${quoted(first, 40)} must come after a command`);
  const names = commands.map(({ name }) => name.split(" "));
  const subcommands = names.flatMap(([name, sub]) => (name === first && sub ? [sub] : []));
  if (subcommands.length > 0) {
    const meant = nearest(second ?? "", subcommands);
    return badUsage(first, `${first} needs one of: ${subcommands.join(", ")}`, meant && `${first} ${meant}`);
  }
  const firstWords = names.map(([name = ""]) => name);
  return badUsage("", `${quoted(first, 40)} is not a command`, nearest(first, firstWords));
}

function asksForHelp(word: string | undefined): boolean {
  return word === "-h" || word === "--help";
}
