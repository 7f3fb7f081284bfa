import { ClaimError } from "../errors.js";
import { CLAIMS, isLive } from "./claim.js";
import { collisionOf, type Meeting, meetings, wholly } from "./collisions.js";
import { type Actor, isOwn, type Outcome } from "./operation.js";
import { notHeld } from "./operations/release.js";
import type { Draft } from "./state.js";

/** The actor's claims in the patterns. Each pattern must meet one: else a refusal names its holder, or this throws. */
export function ownWithin(
  draft: Draft,
  by: Actor,
  patterns: readonly string[],
): { own: Meeting[]; refusal?: Outcome } {
  const all = draft.all(CLAIMS);
  const scopes = patterns.map(wholly);
  const own = meetings(all, scopes).filter(({ claim }) => isOwn(claim, by));
  const found = new Set(own.flatMap((meeting) => meeting.scopes));
  const missed = scopes.filter((scope) => !found.has(scope));
  if (missed.length === 0) return { own };
  const blocking = meetings(all, missed).filter(({ claim }) => isLive(claim, draft.now));
  if (blocking.length > 0)
    return { own, refusal: { refused: "held", collisions: blocking.map(collisionOf) } };
  const { code, message } = notHeld(
    by,
    missed.map((scope) => scope.pattern),
  );
  throw new ClaimError(code, message, "claim it with `git claim add`");
}
