import { CLAIMS, isLive } from "../claim.js";
import { meetings } from "../collisions.js";
import { admits } from "../kinship.js";
import type { Outcome } from "../operation.js";
import { obstacles, stoppedBy } from "../queue.js";
import type { Draft } from "../state.js";
import { LEASE, TURNS } from "../turn.js";
import { displace } from "./add.js";
import { logTurn, newTurn, serve, type Wish } from "./turns.js";

export interface StartRun extends Wish {
  readonly kind: "start-run";
  readonly run: true;
}

/** Grants a run its lease. That is no claim, so the actor's own claims stay as they are. */
export function startRun(draft: Draft, request: StartRun): Outcome {
  const before = draft.get(TURNS, request.turn);
  const refusal = stoppedBy(obstacles(draft, request));
  if (refusal) return refusal;
  // Left in place, an expired claim could be renewed under the run.
  const expired = draft
    .all(CLAIMS)
    .filter((claim) => !isLive(claim, draft.now) && !admits(claim.owner, request.by));
  const notices = meetings(expired, request.scopes).map((met) => displace(draft, met, request));
  if (!before?.running) serve(draft, request.turn);
  const lease = { ...newTurn(draft, request, LEASE), running: true, beat: (before?.beat ?? 0) + 1 };
  draft.put(TURNS, lease);
  if (!before?.running) logTurn(draft, lease, "run-started");
  return { notices };
}
