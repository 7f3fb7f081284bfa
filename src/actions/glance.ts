import type { Location } from "../git/location.js";
import type { Environment } from "../git/run.js";
import { Snapshot } from "../ledger/snapshot.js";
import { isCurrent, isRecent, readStatus } from "../ledger/status.js";
import { MINUTE, SECOND } from "../text.js";
import { type Reading, readingOf } from "./reading.js";

const FETCH_TIME = 2 * SECOND;

/**
 * The ledger for an agent's hook: the snapshot while it is fresh, which takes no process, and otherwise a
 * short fetch. `isSafe` may vouch for a snapshot that is past `claim.maxAge` but not a minute old.
 */
export async function glance(
  location: Location,
  env: Environment,
  isSafe: (snapshot: Snapshot) => boolean = () => false,
): Promise<Reading> {
  const status = readStatus(location);
  const snapshot = status && isCurrent(location, status) ? Snapshot.load(location) : undefined;
  if (status && snapshot) {
    if (isRecent(status.failure?.at, status.maxAge)) return readingOf(snapshot, status);
    if (isRecent(status.syncedAt, status.maxAge) || (isRecent(status.syncedAt, MINUTE) && isSafe(snapshot))) {
      return readingOf(snapshot, { ...status, failure: undefined });
    }
  }
  const [{ openRepository }, { consult }, { listLacksInHook }] = await Promise.all([
    import("../git/repository.js"),
    import("./consult.js"),
    import("./landing/list-lacks.js"),
  ]);
  const repo = await openRepository({ root: location.root, env });
  const reading = await consult(repo, { fetch: true, guard: true, timeout: FETCH_TIME });
  // Where nothing can be written, the guard still judges.
  await listLacksInHook(repo, reading.snapshot).catch(() => undefined);
  return reading;
}
