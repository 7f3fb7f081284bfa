import type { Snapshot } from "../ledger/snapshot.js";
import type { Status } from "../ledger/status.js";
import { timestamp } from "../rules/state.js";
import { counted, listed, spanOf } from "../text.js";
import type { Notice } from "./results.js";

/** The best ledger to be had, and how far it can be trusted. */
export interface Reading {
  readonly snapshot: Snapshot;
  readonly notices: readonly Notice[];
  /** There may be claims that the snapshot lacks. */
  readonly unknown: boolean;
  /** The ledger could not be had, and `claim.offline` is `refuse`. */
  readonly refusing: boolean;
  readonly syncedAt: string | null;
}

export function readingOf(
  snapshot: Snapshot,
  { syncedAt, failure, offline }: Pick<Status, "syncedAt" | "failure" | "offline">,
): Reading {
  const notices: Notice[] = [];
  if (failure) {
    const basis =
      syncedAt === null
        ? "no ledger was ever fetched"
        : `going by the ledger of ${spanOf(Date.now() - syncedAt)} ago`;
    notices.push({
      code: "coordination-unknown",
      message: `coordination unknown: ${failure.cause}; ${basis}`,
    });
  }
  const { unreadable } = snapshot;
  if (unreadable.length > 0) {
    const message = `skipped ${counted(unreadable.length, "unreadable record")} in the ledger, so a claim may be missed: ${listed(unreadable)}`;
    notices.push({ code: "bad-record", message });
  }
  return {
    snapshot,
    notices,
    unknown: failure !== undefined,
    refusing: failure !== undefined && offline === "refuse",
    syncedAt: syncedAt === null ? null : timestamp(syncedAt),
  };
}
