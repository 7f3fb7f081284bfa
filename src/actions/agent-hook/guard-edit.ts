import type { Snapshot } from "../../ledger/snapshot.js";
import { covers } from "../../patterns/match.js";
import { type ClaimRecord, type Collision, isLive } from "../../rules/claim.js";
import { admits } from "../../rules/kinship.js";
import { choiceOf, POLICIES } from "../../rules/policy.js";
import { policyBehind } from "../../rules/restriction.js";
import { TASKS, UNAPPROVED } from "../../rules/tasks/task.js";
import { listed, shown } from "../../text.js";
import { announce, sceneOf } from "../intents/announcing.js";
import { crossingNotice, newCrossings } from "../intents/crossings.js";
import { claimsOver, judge, keepUp } from "../judge.js";
import { heedingBase } from "../landing/stale-edits.js";
import { isExempt } from "../restrictions.js";
import type { Clearance, Notice, Refusal } from "../results.js";
import { strangersRuns, underRuns } from "../turns/leased.js";
import { verdict } from "../verdict.js";
import { glance } from "./glance.js";
import { apartFromIgnored, ignoredAmong } from "./ignored.js";
import type { Visit } from "./visit.js";

/** May the agent write the visit's files, and throw away what it would discard? */
export async function guardEdit(visit: Visit): Promise<{ result: Clearance | Refusal; snapshot: Snapshot }> {
  const { location, me, env, paths, discarded } = visit;
  const isOwn = (snapshot: Snapshot, path: string): boolean =>
    claimsOver(snapshot, path).some((claim) => isLive(claim, Date.now()) && admits(claim.owner, me));
  // Only a forced claim or a plan's approval can change what holds inside one's own, so there an older snapshot will do.
  const glanced = await glance(
    location,
    env,
    (snapshot) =>
      snapshot.find(TASKS, UNAPPROVED).length === 0 &&
      [...paths, ...discarded].every((path) => isOwn(snapshot, path)),
  );
  const reading = { ...glanced, snapshot: await apartFromLanded(visit, glanced.snapshot) };
  const { snapshot } = reading;
  const { conflicts: held, breaches, own } = judge(location, me, snapshot, paths);
  // Commands write logs and build output wherever they run. An edit tool's file is meant, which spares asking git.
  const obstacles = visit.command
    ? apartFromIgnored(location, env, [...held, ...breaches])
    : [...held, ...apartFromIgnored(location, env, breaches)];
  const { conflicts, notices } = await apartFromMerging(visit, obstacles);
  const destroyed = workOfOthers(visit, snapshot);
  const hints =
    destroyed.length > 0
      ? ["this would discard that agent's uncommitted work; name only your own files"]
      : [];
  const checked = paths.length + discarded.length;
  const judged = verdict(reading, {
    agent: me.id,
    checked,
    conflicts: [
      ...conflicts,
      ...underRuns(snapshot, strangersRuns(location, me, snapshot), paths),
      ...destroyed,
    ],
    notices,
    hints,
  });
  const based = judged.ok && paths.length > 0 ? await heedingBase(visit, snapshot, own, judged) : judged;
  const result = based.ok && paths.length > 0 ? heedingIntents(visit, snapshot, own, based) : based;
  if (result.ok) await keepUp(location, me, env, { own });
  return { result, snapshot };
}

/** The trunk may have been fetched since the snapshot was. Only a landing claim in the way is worth asking git. */
async function apartFromLanded({ location, me, env, paths }: Visit, snapshot: Snapshot): Promise<Snapshot> {
  const isInTheWay = (claim: ClaimRecord): boolean =>
    claim.landing !== undefined && isLive(claim, Date.now()) && !admits(claim.owner, me);
  if (!paths.some((path) => claimsOver(snapshot, path).some(isInTheWay))) return snapshot;
  return (await import("./slow-path.js")).dropLanded(location, env, snapshot);
}

/** A path that a merge or rebase left in conflict may be edited, whoever holds it. */
async function apartFromMerging(
  { location, env }: Visit,
  held: Collision[],
): Promise<{ conflicts: Collision[]; notices: Notice[] }> {
  if (held.length === 0) return { conflicts: held, notices: [] };
  const { conflictedPaths } = await import("../../git/conflicts.js");
  const unmerged = new Set(conflictedPaths(location, env));
  const claimed = held.filter(({ claim }) => !policyBehind(claim)).map(({ path }) => path);
  const resolving = [...new Set(claimed)].filter((path) => unmerged.has(path));
  const message = `another agent holds ${listed(resolving)}; editing is allowed to resolve the merge conflict`;
  return {
    conflicts: held.filter(({ path }) => !unmerged.has(path)),
    notices: resolving.length > 0 ? [{ code: "resolving-conflict", message }] : [],
  };
}

/** Changes to a file that is held from another checkout are not its holder's, and may be thrown away. */
function workOfOthers({ location, me, env, discarded }: Visit, snapshot: Snapshot): Collision[] {
  if (discarded.length === 0) return [];
  const { place, others } = sceneOf(location, me, env, snapshot);
  const isHere = (claim: ClaimRecord): boolean =>
    claim.place === place ||
    others.some((intent) => intent.place === place && admits(claim.owner, { id: intent.owner }));
  return judge(location, me, snapshot, discarded, { writing: false }).conflicts.filter(({ claim }) =>
    isHere(claim),
  );
}

/** Tells of other agents who have announced the files, as the team's policy says, and then announces them. */
function heedingIntents(
  visit: Visit,
  snapshot: Snapshot,
  own: readonly ClaimRecord[],
  clearance: Clearance,
): Clearance | Refusal {
  const { location, me, env } = visit;
  const paths = visit.paths.filter((path) => !isExempt(snapshot, path));
  const policy = choiceOf(snapshot.all(POLICIES), "intents");
  if (policy === "off" || paths.length === 0) return clearance;
  const scene = sceneOf(location, me, env, snapshot);
  const met = newCrossings(scene, paths);
  const notices = [...clearance.notices, ...met.map((crossing) => crossingNotice(scene, crossing))];
  // Within one checkout the other's write would be lost; elsewhere it only has to be merged.
  const stops = met
    .filter(({ intent }) => policy === "refuse-once" || (policy === "auto" && intent.place === scene.place))
    .flatMap(({ intent, paths }) => paths.map((path) => ({ path, owner: intent.owner })))
    .filter(({ path }) => !own.some((claim) => isLive(claim, Date.now()) && covers(claim, path)));
  const ignored = ignoredAmong(
    location,
    env,
    stops.map(({ path }) => path),
  );
  const stop = stops.find(({ path }) => !ignored.has(path));
  if (!stop) {
    announce(scene, paths);
    return { ...clearance, notices };
  }
  return {
    ok: false,
    reason: "intent",
    message: `${shown(stop.owner)} is working on ${shown(stop.path)}`,
    hints: ["read the file again so that you keep their changes, then repeat the edit: it will go through"],
    conflicts: [{ path: stop.path, claim: null }],
    agent: me.id,
    notices,
  };
}
