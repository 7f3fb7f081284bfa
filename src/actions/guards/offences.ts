import type { Change } from "../../git/changes.js";
import { type Work, workOf } from "../../git/commit-work.js";
import type { Commit } from "../../git/commits.js";
import type { Repository } from "../../git/repository.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { CLAIMS, type ClaimRecord, type Collision } from "../../rules/claim.js";
import { policyBehind } from "../../rules/restriction.js";
import { listed, SECOND, shellWord } from "../../text.js";
import type { Notice } from "../results.js";

/** Commits older than every claim can only earn a warning, which is not worth reading a whole history for. */
const OLD_COMMITS = 1000;

/** A commit's change to a held path. */
export interface Offence extends Work, Collision {}

/** The offences that still stand, and what was said about those let through. */
export interface Charges<T extends Collision = Offence> {
  readonly offences: readonly T[];
  readonly notices: readonly Notice[];
}

const WARNINGS = {
  "resolved-conflict": (paths: string, holders: string): string =>
    `a conflict was resolved in ${paths}, held by ${holders}; make sure that their work survived`,
  "before-claim": (paths: string, holders: string): string =>
    `${paths} changed before ${holders} made the claim; they may not have seen that change`,
};

/** The work of those commits that a claim could have something to say about. */
export function workToJudge(
  repo: Repository,
  snapshot: Snapshot,
  commits: readonly Commit[],
): Promise<Work[]> {
  if (commits.length <= OLD_COMMITS) return workOf(repo, commits);
  const earliest = snapshot
    .all(CLAIMS)
    .reduce((time, claim) => Math.min(time, Date.parse(claim.claimedAt)), Infinity);
  const matters = ({ authoredAt, committedAt }: Commit, at: number): boolean =>
    at >= commits.length - OLD_COMMITS || Math.max(authoredAt, committedAt) + SECOND > earliest;
  return workOf(repo, commits.filter(matters));
}

export function offencesIn<C extends Change>(
  work: readonly C[],
  held: readonly Collision[],
): Charges<C & Collision> {
  const byPath = groupBy(held, ({ path }) => path);
  const offences = work.flatMap((change) =>
    (byPath.get(change.path) ?? []).map(({ claim }) => ({ ...change, claim })),
  );
  return { offences, notices: [] };
}

/** Lets some offences through, with one warning for them all if `code` is given. */
export function excuse<T extends Collision>(
  { offences, notices }: Charges<T>,
  applies: (offence: T) => boolean,
  code?: keyof typeof WARNINGS,
): Charges<T> {
  const excused = new Set(offences.filter(applies));
  const rest = offences.filter((offence) => !excused.has(offence));
  // A warning is about a holder's work, and a policy has no holder.
  const held = [...excused].filter(({ claim }) => !policyBehind(claim));
  if (!code || held.length === 0) return { offences: rest, notices };
  const all = (pick: (offence: T) => string): string => listed([...new Set(held.map(pick))]);
  const message = WARNINGS[code](
    all(({ path }) => path),
    all(({ claim }) => claim.owner),
  );
  return { offences: rest, notices: [...notices, { code, message }] };
}

/** git dates are whole seconds, so a commit in the same second as the claim does not count as earlier. */
export function predates(time: number, claim: ClaimRecord): boolean {
  return time + SECOND <= Date.parse(claim.claimedAt);
}

/** Lets through the changes to a path that, taken together, leave it as it was. */
export function excuseTakenBack(charges: Charges): Charges {
  const byPath = groupBy(charges.offences, ({ path }) => path);
  return excuse(charges, ({ path }) => byPath.get(path)?.[0]?.before === byPath.get(path)?.at(-1)?.after);
}

/** Each path and claim once, however many commits touch it. */
export function conflictsOf(offences: readonly Collision[]): Collision[] {
  return [...new Map(offences.map(({ path, claim }) => [`${claim.id} ${path}`, { path, claim }])).values()];
}

/** How to take the first offending path out of the commits. */
export function takeBackHints([first]: readonly Offence[]): string[] {
  if (!first) return [];
  const { commit, path } = first;
  const id = commit.id.slice(0, 10);
  if (commit.parents.length > 1) return [`redo the merge ${id} and leave the held files as git merges them`];
  const undo = first.before ? `git restore --source=${id}~ --staged` : "git rm --cached";
  return [`commit ${id} changes it; take that back, then commit:  ${undo} ${pathspecs([path])}`];
}

/** Paths as arguments for git, to which a wildcard, a colon or a dash would mean something. */
export function pathspecs(paths: readonly string[]): string {
  return paths.map((path) => shellWord(/^[:-]|[*?[\\]/.test(path) ? `:(literal)${path}` : path)).join(" ");
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
