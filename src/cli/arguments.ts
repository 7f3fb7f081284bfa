import Parser from "yargs-parser";
import { ClaimError } from "../errors.js";
import { quoted, shellWord, shown } from "../text.js";
import { COMMON_FLAGS, type Command, type Description, dashed, type Flag, type Flags } from "./command.js";
import { findCommand } from "./find-command.js";

type FlagValue = string | string[] | boolean | undefined;

export interface Arguments {
  readonly command: Command;
  readonly words: string[];
  readonly flags: Record<string, FlagValue>;
}

// By default yargs reads 1.10 as 1.1, sets aside what follows `--`, and invents flags from dots and dashes.
const AS_TYPED = {
  "boolean-negation": false,
  "camel-case-expansion": false,
  "dot-notation": false,
  "nargs-eats-options": true,
  "parse-numbers": false,
  "parse-positional-numbers": false,
  "short-option-groups": false,
};

export function readArguments(args: readonly string[], commands: readonly Command[]): Arguments {
  const { command, rest } = findCommand(args, commands);
  const known: Flags = { ...command.flags, ...COMMON_FLAGS };
  const names = Object.keys(known);
  const { argv, error } = Parser.detailed([...rest], {
    configuration: AS_TYPED,
    // A switch takes no value, or it would swallow a file named `true`.
    narg: Object.fromEntries(names.map((name) => [name, known[name]?.value ? 1 : 0])),
  });
  const { _: words, ...given } = argv;
  const stranger = Object.keys(given).find((name) => !names.includes(name));
  if (stranger !== undefined) throw badUsage(command, `unknown option ${shown(dashed(stranger), 60)}`);
  if (error) throw badUsage(command, shown(error.message));
  refuseExpandedValues(rest, known);
  countWords(command, words.map(String));
  const flags = Object.entries(known).map(([name, flag]) => [
    name,
    flagValue(command, name, flag, given[name]),
  ]);
  return { command, words: words.map(String), flags: Object.fromEntries(flags) };
}

/** Whether to report in JSON that the arguments could not be read. */
export function wantsJson(args: readonly string[]): boolean {
  return beforeDashes(args).includes("--json");
}

export function badUsage({ name }: Pick<Description, "name">, problem: string): ClaimError {
  return new ClaimError("bad-usage", problem, `see \`git claim ${name} -h\``);
}

function beforeDashes(args: readonly string[]): readonly string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

function flagValue(command: Command, name: string, flag: Flag, given: unknown): FlagValue {
  if (!flag.value) return given !== undefined;
  const values = [given ?? []].flat().map(String);
  if (flag.repeatable) return values;
  if (values.length > 1) throw badUsage(command, `${dashed(name)} was given more than once`);
  return values[0];
}

/** The shell turns `--except gen/*` into `--except gen/a gen/b`, which would claim gen/b. */
function refuseExpandedValues(args: readonly string[], known: Flags): void {
  const options = beforeDashes(args);
  options.forEach((option, at) => {
    const next = options[at + 2];
    if (!known[option.slice(2)]?.glob || !option.startsWith("--") || !next || next.startsWith("-")) return;
    const problem = `${quoted(next)} follows ${option} ${shellWord(options[at + 1] ?? "")}, so the shell may have put it there`;
    const hint = `quote each glob, give ${option} once for each, and put the other patterns first`;
    throw new ClaimError("bad-usage", problem, hint);
  });
}

function countWords(command: Command, words: readonly string[]): void {
  const { name, positionals = [] } = command;
  const missing = positionals.filter(({ optional }) => !optional)[words.length];
  if (missing) throw badUsage(command, `${name} needs a ${missing.name}`);
  const extra = positionals.some(({ many }) => many) ? undefined : words[positionals.length];
  if (extra !== undefined) throw badUsage(command, `${name} does not expect ${quoted(extra)}`);
}
