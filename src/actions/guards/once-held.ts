import type { Repository } from "../../git/repository.js";
import { KEPT_EVENTS, readEvents } from "../../ledger/history.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { ledgerAt } from "../../ledger/store.js";
import { matches } from "../../patterns/match.js";
import { literalPath } from "../../patterns/parse.js";
import { LIMITS } from "../../rules/limits.js";
import { isTeamPolicy, policyBehind } from "../../rules/restriction.js";
import type { LedgerEvent } from "../../rules/state.js";
import { type Charges, excuse, type Offence } from "./offences.js";

/**
 * CI and servers see work after its claim or run has ended. So a policy stands against a change there
 * only when the log shows that nobody held the path.
 */
export async function excuseOnceHeld(
  repo: Repository,
  snapshot: Snapshot,
  charges: Charges,
): Promise<Charges> {
  if (!charges.offences.some(({ claim }) => isTeamPolicy(claim))) return charges;
  const events = await readEvents(repo, await ledgerAt(repo, snapshot.commit));
  const knownSince = events.length < KEPT_EVENTS ? -Infinity : Date.parse(events.at(-1)?.at ?? "");
  const mayHaveBeenHeld = (offence: Offence): boolean =>
    offence.commit.authoredAt - LIMITS.longestTtl < knownSince ||
    events.some((event) => event.patterns.some((pattern) => opened(event, pattern, offence)));
  return excuse(charges, (offence) => isTeamPolicy(offence.claim) && mayHaveBeenHeld(offence));
}

function opened({ action }: LedgerEvent, pattern: string, { path, claim }: Offence): boolean {
  try {
    if (!matches(pattern, path)) return false;
    return (
      policyBehind(claim) === "unclaimed" || action === "run-started" || literalPath(pattern) !== undefined
    );
  } catch {
    // Anyone can write to the log, and what is no pattern opens no path.
    return false;
  }
}
