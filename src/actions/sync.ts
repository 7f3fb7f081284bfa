import { settingsOf } from "../git/settings.js";
import { CLAIMS, isLive } from "../rules/claim.js";
import { consult } from "./consult.js";
import { takeNotices } from "./inbox.js";
import { flushWithWork } from "./landing/upkeep.js";
import type { SyncResult } from "./results.js";
import type { Workspace } from "./workspace.js";

/** Fetches the ledger, repairs it if need be, and pushes what waits in the outbox. */
export async function sync({ repo, me }: Workspace): Promise<SyncResult> {
  const repairs = await flushWithWork(repo);
  const { snapshot, notices, syncedAt } = await consult(repo, { fetch: false });
  const claims = snapshot.all(CLAIMS).filter((claim) => isLive(claim, Date.now())).length;
  return {
    ok: true,
    sync: { remote: settingsOf(repo).remote?.label ?? null, claims },
    agent: me.id,
    notices: [...repairs, ...notices, ...takeNotices(repo, me, snapshot)],
    syncedAt,
  };
}
