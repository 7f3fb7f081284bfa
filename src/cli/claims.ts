import type { Claim } from "../actions/results.js";
import { listed, shown, spanOf } from "../text.js";
import { paint } from "./colour.js";

const MOST_LINES = 20;

/** What a command did, a line to a claim, such as `claimed src/auth/** for 2h`. */
export function doneLines(
  verb: string,
  claims: readonly Claim[],
  ending: (claim: Claim) => string,
): string[] {
  const lines = claims
    .slice(0, MOST_LINES)
    .map((claim) => `${paint("green", verb)} ${territory(claim)}${ending(claim)}`);
  return claims.length > MOST_LINES ? [...lines, `and ${claims.length - MOST_LINES} more`] : lines;
}

export function territory({ pattern, except }: Claim): string {
  return except.length > 0 ? `${shown(pattern)} except ${listed(except)}` : shown(pattern);
}

export function timeLeft({ expiresAt }: Claim): string {
  return spanOf(Date.parse(expiresAt) - Date.now());
}

export function timeSince(time: string): string {
  return spanOf(Date.now() - Date.parse(time));
}
