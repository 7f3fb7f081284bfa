import { ClaimError } from "../errors.js";
import { fold } from "../patterns/fold.js";
import { quoted } from "../text.js";

/** Who asks, as far as conflicts go. */
export interface Asker {
  readonly id: string;
  /** In a linked worktree: the same session's identity in the clone's main checkout. */
  readonly alias?: string | undefined;
}

export function isSame(one: string, other: string): boolean {
  return fold(one) === fold(other);
}

/** Whether `identity` is `ancestor` or lies below it, by whole segments. */
export function isWithin(identity: string, ancestor: string): boolean {
  return `${fold(identity)}/`.startsWith(`${fold(ancestor)}/`);
}

export function areKin(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one);
}

/** Whether a claim of `owner` lets the asker in. */
export function admits(owner: string, { id, alias }: Asker): boolean {
  // Only a session's own claims follow it into a worktree, not those of the checkout it came from.
  return areKin(owner, id) || (alias !== undefined && owner.includes("/") && areKin(owner, alias));
}

/** Checks a name that someone typed. It may be any identity that `list` shows. */
export function readName(typed: string, source: string): string {
  const name = typed.trim();
  const valid = (segment: string): boolean =>
    /^\w[\w.@:~+-]*$/.test(segment) || /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@:~+-]*$/u.test(segment);
  if (name.length <= 200 && name.split("/").every(valid)) return name;
  const hint = "use up to 200 letters, digits, dots, dashes and underscores, as in api-agent or lead/tester";
  throw new ClaimError("bad-name", `${source} ${quoted(typed, 60)} is not an agent name`, hint);
}
