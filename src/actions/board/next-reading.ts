import { readStatus } from "../../ledger/status.js";
import { SECOND } from "../../text.js";
import { consult } from "../consult.js";
import { type Reading, readingOf } from "../reading.js";
import { awaitNews, snapshotMark } from "../turns/watch.js";
import type { Workspace } from "../workspace.js";

const PAUSE = 5 * SECOND;

/** The ledger once this clone has stored a newer one, or else after a pause and a fetch. */
export async function nextReading(workspace: Workspace, last: Reading): Promise<Reading> {
  // A prompt for a password would land in the middle of the screen.
  const repo = { ...workspace.repo, interactive: false };
  const mark = snapshotMark(repo);
  let reading = await consult(repo, { fetch: false });
  if (reading.snapshot.commit === last.snapshot.commit) {
    await awaitNews({ ...workspace, repo }, { mark, pause: PAUSE, signal: undefined });
    reading = await consult(repo, { fetch: false });
  }
  // A reading without a fetch does not know how the last one went.
  const status = readStatus(repo);
  return status?.failure ? readingOf(reading.snapshot, status) : reading;
}
