import { crc32 } from "node:zlib";
import type { Repository } from "../../git/repository.js";
import { settingsOf } from "../../git/settings.js";
import { enqueueLazy } from "../../ledger/outbox.js";
import { Snapshot } from "../../ledger/snapshot.js";
import { CLAIMS, type ClaimRecord } from "../../rules/claim.js";
import { WORK } from "../../rules/work.js";
import type { Reach } from "./landed.js";

/**
 * Queues the end of the landing claims whose work the trunk has, so that the next operation finds them gone.
 * With `fetch`, asks the remote for its trunk. Starts no process when no claim is landing.
 */
export async function settleLanded(
  { repo }: { readonly repo: Repository },
  { fetch = false }: { readonly fetch?: boolean } = {},
): Promise<void> {
  const snapshot = Snapshot.load(repo);
  if (snapshot)
    await withoutLanded(repo, snapshot, fetch ? { timeout: settingsOf(repo).timeout, fetchTrunk: true } : {});
}

/** The ledger as it will be once the landing claims that have ended are removed, which this queues. */
export async function withoutLanded(repo: Repository, snapshot: Snapshot, reach: Reach): Promise<Snapshot> {
  const awaited = new Set(snapshot.having(CLAIMS, "landing").map(({ landing }) => landing));
  if (awaited.size === 0) return snapshot;
  try {
    const { landedAmong } = await import("./landed.js");
    const work = await landedAmong(
      repo,
      snapshot.all(WORK).filter(({ id }) => awaited.has(id)),
      reach,
    );
    if (work.length === 0) return snapshot;
    enqueueLazy(repo, { kind: "land", work }, { topic: `land${crc32(JSON.stringify(work))}` });
    const landed = new Set<string | undefined>(work.map(({ id }) => id));
    return snapshot.without((record) => landed.has((record as ClaimRecord).landing));
  } catch {
    // A history that cannot be read, or a clone that cannot be written, leaves the claims standing.
    return snapshot;
  }
}
