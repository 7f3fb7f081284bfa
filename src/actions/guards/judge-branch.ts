import type { Branches } from "../../git/branches.js";
import { type Commit, commitIds } from "../../git/commits.js";
import type { Repository } from "../../git/repository.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { isLive } from "../../rules/claim.js";
import { areKin } from "../../rules/kinship.js";
import { breachesAt, claimsOver } from "../judge.js";
import {
  type Charges,
  excuse,
  excuseTakenBack,
  type Offence,
  offencesIn,
  predates,
  workToJudge,
} from "./offences.js";
import { excuseOnceHeld } from "./once-held.js";

/** What a branch adds, where nobody is asking: in CI or on a server. */
export interface BranchWork {
  readonly commits: readonly Commit[];
  readonly branch: string | undefined;
  /** The agent that the commits are said to be from. */
  readonly agent?: string | undefined;
  /** The branches whose commits count as accepted. */
  readonly branches: Branches;
}

export async function judgeBranch(
  repo: Repository,
  snapshot: Snapshot,
  { commits, branch, agent, branches: { all, trunk } }: BranchWork,
): Promise<Charges & { checked: number }> {
  const work = await workToJudge(repo, snapshot, commits);
  const paths = [...new Set(work.map(({ path }) => path))];
  const now = Date.now();
  const held = paths.flatMap((path) =>
    claimsOver(snapshot, path).flatMap((claim) => (isLive(claim, now) ? { path, claim } : [])),
  );
  const breaches = breachesAt(
    snapshot,
    paths.filter((path) => claimsOver(snapshot, path).length === 0),
  );
  const onTrunk = branch === trunk;
  const isOwn = (offence: Offence): boolean =>
    (agent !== undefined && areKin(offence.claim.owner, agent)) ||
    (onTrunk ? sharesEmail(offence) : offence.claim.branch === branch);
  let charges = excuse(offencesIn(work, [...held, ...breaches]), isOwn);

  // A branch may be built on the holder's. The trunk takes in what any other branch was allowed.
  const sourceOf = ({ claim }: Offence): string | null => (onTrunk ? null : (claim.branch ?? trunk));
  for (const source of new Set(charges.offences.map(sourceOf))) {
    const accepted = all.filter(({ name }) => name !== trunk && (source === null || name === source));
    if (accepted.length === 0) continue;
    const suspects = charges.offences.map(({ commit }) => commit.id);
    const fresh = await commitIds(repo, [...suspects, ...accepted.map(({ tip }) => `^${tip}`)]);
    charges = excuse(charges, (offence) => sourceOf(offence) === source && !fresh.has(offence.commit.id));
  }

  charges = excuse(charges, ({ conflicted }) => conflicted, "resolved-conflict");
  charges = excuse(charges, ({ commit, claim }) => predates(commit.authoredAt, claim), "before-claim");
  charges = await excuseOnceHeld(repo, snapshot, charges);
  return { ...excuseTakenBack(charges), checked: paths.length };
}

function sharesEmail({ commit, claim }: Offence): boolean {
  const emails = [commit.authorEmail, commit.committerEmail].map((email) => email.toLowerCase());
  return claim.email !== "" && emails.includes(claim.email.toLowerCase());
}
