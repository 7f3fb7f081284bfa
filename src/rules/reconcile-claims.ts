import { CLAIMS, type ClaimRecord, isLive } from "./claim.js";
import { meetings } from "./collisions.js";
import { areKin } from "./kinship.js";
import { tell } from "./notice.js";
import type { Draft } from "./state.js";

/**
 * While the ledger lacked a claim, its paths may have gone to someone else. That later grant stands,
 * since everyone has been told of it, unless it has expired and the restored claim has not.
 */
export function reconcileClaims(draft: Draft, restored: readonly ClaimRecord[]): void {
  const back = new Set(restored);
  const granted = draft.all(CLAIMS).filter((claim) => !back.has(claim));
  const rivalries = meetings(granted, restored).flatMap(({ claim, scopes }) =>
    scopes.filter((old) => !areKin(old.owner, claim.owner)).map((old) => ({ claim, old })),
  );
  const oldWins = ({ claim, old }: (typeof rivalries)[number]): boolean =>
    isLive(old, draft.now) && !isLive(claim, draft.now);
  for (const rivalry of rivalries) if (!oldWins(rivalry)) displace(draft, rivalry.old, rivalry.claim);
  for (const { claim, old } of rivalries) if (draft.get(CLAIMS, old.id)) displace(draft, claim, old);
}

function displace(draft: Draft, loser: ClaimRecord, winner: ClaimRecord): void {
  draft.remove(CLAIMS, loser.id);
  const notice = {
    to: loser.owner,
    from: winner.owner,
    code: "claim-lost",
    patterns: [loser.pattern],
    note: "",
  };
  // Several clones may make the same repair; with one id the holder hears of it once.
  tell(draft, notice, `${loser.id.slice(0, 58)}-lost`);
}
