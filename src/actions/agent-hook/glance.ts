import type { Location } from "../../git/location.js";
import type { Environment } from "../../git/run.js";
import { Snapshot } from "../../ledger/snapshot.js";
import { isCurrent, isRecent, readStatus } from "../../ledger/status.js";
import { MINUTE } from "../../text.js";
import { type Reading, readingOf } from "../reading.js";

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
  return (await import("./slow-path.js")).fetchReading(location, env);
}
