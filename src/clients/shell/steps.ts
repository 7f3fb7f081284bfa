import { callsOf } from "./calls.js";
import { isKnown, UNKNOWN } from "./words.js";

/**
 * The simple commands that a shell command may run, seen through `cd`, assignments and wrappers.
 * What only the running shell knows shows as `$_` in a word, and as the first `cwd` in a folder.
 */
export function stepsOf(command: string, cwd: string): { cwd: string; words: string[] }[] {
  return callsOf(command, { cwd })
    .filter(({ words }) => words.length > 0)
    .map((call) => ({
      cwd: isKnown(call.cwd) ? call.cwd : cwd,
      words: call.words.map((word) => word.replaceAll(UNKNOWN, "$_")),
    }));
}
