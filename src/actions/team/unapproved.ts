import type { Snapshot } from "../../ledger/snapshot.js";
import { covers } from "../../patterns/match.js";
import type { ClaimRecord, Collision } from "../../rules/claim.js";
import { type Asker, isWithin } from "../../rules/kinship.js";
import { planRestriction } from "../../rules/restriction.js";
import { TASKS, UNAPPROVED } from "../../rules/tasks/task.js";

/** Those of the paths that the agent holds for a task whose plan is not approved. */
export function awaitingPlan(
  snapshot: Snapshot,
  me: Asker,
  own: readonly ClaimRecord[],
  paths: readonly string[],
): Collision[] {
  if (own.length === 0) return [];
  return snapshot.find(TASKS, UNAPPROVED).flatMap(({ id, tenure, plan }) =>
    own
      // The taker's lead is kin to it, and is not the one who has to wait.
      .filter(
        (claim) =>
          tenure?.claims.includes(claim.id) &&
          (isWithin(me.id, claim.owner) || !isWithin(claim.owner, me.id)),
      )
      .flatMap((claim) => {
        const restriction = planRestriction(claim, {
          task: id,
          state: plan?.state ?? "",
          since: tenure?.takenAt ?? claim.claimedAt,
        });
        return paths.filter((path) => covers(claim, path)).map((path) => ({ path, claim: restriction }));
      }),
  );
}
