import { inProgress } from "../../git/in-progress.js";
import type { Location } from "../../git/location.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { fetchStamp, storedLacks, takeNews } from "../../local/lacks.js";
import { covers } from "../../patterns/match.js";
import { type ClaimRecord, isLive } from "../../rules/claim.js";
import { choiceOf, POLICIES } from "../../rules/policy.js";
import type { Visit } from "../agent-hook/visit.js";
import type { Clearance, Refusal } from "../results.js";
import { ofOthers, staleNotices, staleRefusal } from "./stale-wording.js";

/** Tells of the changes that the edited files lack, from the worktree's list. Asks git only after a fetch. */
export async function heedingBase(
  { location, me, env, paths }: Visit,
  snapshot: Snapshot,
  own: readonly ClaimRecord[],
  clearance: Clearance,
): Promise<Clearance | Refusal> {
  const policy = choiceOf(snapshot.all(POLICIES), "stale-base");
  if (policy === "off") return clearance;
  let stored = storedLacks(location, paths);
  if (stored.stamp && stored.stamp.fetch !== fetchStamp(location)) {
    await (await import("../agent-hook/slow-path.js")).relistLacks(location, env, snapshot);
    stored = storedLacks(location, paths);
  }
  const lacks = ofOthers(stored.lacks, me);
  if (lacks.length === 0 || isUpdating(location)) return clearance;
  // Whoever holds the file was let in when they claimed it.
  const stopping = lacks.filter(
    ({ path }) => !own.some((claim) => isLive(claim, Date.now()) && covers(claim, path)),
  );
  if (policy === "refuse" && stopping.length > 0) return staleRefusal(me.id, stopping, clearance.notices);
  return { ...clearance, notices: [...clearance.notices, ...staleNotices(takeNews(location, me.id, lacks))] };
}

/** In the middle of a merge or rebase, the agent is already getting what it lacks. */
function isUpdating(location: Location): boolean {
  const { merged, squashed, rebasing } = inProgress(location);
  return rebasing || merged.length + squashed.length > 0;
}
