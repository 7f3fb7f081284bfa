import type { Location } from "../git/location.js";
import type { Environment } from "../git/run.js";
import { Snapshot } from "../ledger/snapshot.js";
import { isCurrent, isRecent, readStatus } from "../ledger/status.js";
import type { Identity } from "../local/identity.js";
import { isLive } from "../rules/claim.js";
import { admits } from "../rules/kinship.js";
import { listed, MINUTE, SECOND } from "../text.js";
import { takeNotices } from "./inbox.js";
import { claimsOver, judge, keepUp } from "./judge.js";
import { type Reading, readingOf } from "./reading.js";
import type { Clearance, Notice, Refusal } from "./results.js";
import { verdict } from "./verdict.js";

const FETCH_TIME = 2 * SECOND;

/** May the agent write these files now? With a fresh snapshot this starts no process. */
export async function guardEdit(
  location: Location,
  me: Identity,
  env: Environment,
  paths: readonly string[],
): Promise<Clearance | Refusal> {
  const reading = storedReading(location, me, paths) ?? (await fetchedReading(location, env));
  const judged = judge(location, me, reading.snapshot, paths);
  const notices: Notice[] = takeNotices(location, me, reading.snapshot);
  let { conflicts } = judged;
  if (conflicts.length > 0) {
    const { conflictedPaths } = await import("../git/conflicts.js");
    const unmerged = new Set(conflictedPaths(location, env));
    const resolving = [...new Set(conflicts.map(({ path }) => path))].filter((path) => unmerged.has(path));
    if (resolving.length > 0) {
      const message = `another agent holds ${listed(resolving)}; editing is allowed to resolve the merge conflict`;
      notices.push({ code: "resolving-conflict", message });
    }
    conflicts = conflicts.filter(({ path }) => !unmerged.has(path));
  }
  if (conflicts.length === 0) await keepUp(location, me, env, { own: judged.own });
  return verdict(reading, { agent: me.id, checked: paths.length, conflicts, notices });
}

function storedReading(location: Location, me: Identity, paths: readonly string[]): Reading | undefined {
  const status = readStatus(location);
  const snapshot = status && isCurrent(location, status) ? Snapshot.load(location) : undefined;
  if (!status || !snapshot) return undefined;
  if (isRecent(status.failure?.at, status.maxAge)) return readingOf(snapshot, status);
  const isOwn = (path: string): boolean =>
    claimsOver(snapshot, path).some((claim) => isLive(claim, Date.now()) && admits(claim.owner, me));
  // Only a forced claim can change what holds inside one's own, so there an older snapshot will do.
  const fresh =
    isRecent(status.syncedAt, status.maxAge) || (isRecent(status.syncedAt, MINUTE) && paths.every(isOwn));
  return fresh ? readingOf(snapshot, { ...status, failure: undefined }) : undefined;
}

async function fetchedReading({ root }: Location, env: Environment): Promise<Reading> {
  const [{ openRepository }, { consult }] = await Promise.all([
    import("../git/repository.js"),
    import("./consult.js"),
  ]);
  return consult(await openRepository({ root, env }), { fetch: true, guard: true, timeout: FETCH_TIME });
}
