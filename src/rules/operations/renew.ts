import { ClaimError } from "../../errors.js";
import { CLAIMS, isLive, renewed } from "../claim.js";
import { collisionOf, meetings, wholly } from "../collisions.js";
import { type Actor, isOwn, type Outcome } from "../operation.js";
import type { Draft } from "../state.js";
import { notHeld } from "./release.js";

export interface Renew {
  readonly kind: "renew";
  readonly by: Actor;
  /** None means all of the actor's own. */
  readonly patterns: readonly string[];
  readonly ttl?: number | undefined;
}

/** Never creates a claim. An expired one can be renewed, since a grant over it would have removed it. */
export function renew(draft: Draft, { by, patterns, ttl }: Renew): Outcome {
  const all = draft.all(CLAIMS);
  const scopes = patterns.map(wholly);
  const met = meetings(all, scopes);
  const ownMet = met.filter(({ claim }) => isOwn(claim, by));
  const found = new Set(ownMet.flatMap((meeting) => meeting.scopes));
  const missed = scopes.filter((scope) => !found.has(scope));
  if (missed.length > 0) {
    const blocking = meetings(all, missed).filter(({ claim }) => isLive(claim, draft.now));
    if (blocking.length > 0) return { refused: "held", collisions: blocking.map(collisionOf) };
    const { code, message } = notHeld(
      by,
      missed.map((scope) => scope.pattern),
    );
    throw new ClaimError(code, message, "claim it with `git claim add`");
  }
  const own =
    patterns.length > 0 ? ownMet.map(({ claim }) => claim) : all.filter((claim) => isOwn(claim, by));
  if (own.length === 0) return { claims: [], notices: [notHeld(by, [])] };
  draft.log({ agent: by.id, action: "renewed", patterns: own.map((claim) => claim.pattern) });
  return { claims: own.map((claim) => draft.put(CLAIMS, renewed(claim, draft.now, ttl))) };
}
