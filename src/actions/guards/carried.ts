import { workOf } from "../../git/commit-work.js";
import { type Commit, commitIds, listCommits } from "../../git/commits.js";
import { authorStamp, rebasedStamps } from "../../git/rebases.js";
import type { Repository } from "../../git/repository.js";
import { passedChanges, type StampedChange } from "../../local/passed.js";
import { DAY } from "../../text.js";
import { wasLeftBehind } from "./left-behind.js";
import { type Charges, excuse, excuseTakenBack, groupBy, type Offence, predates } from "./offences.js";
import { repeats } from "./same-change.js";

/** The commit that a rebased one stands for, and one of its changes. */
interface Original extends StampedChange {
  readonly committedAt: number;
  readonly published: boolean;
}

/** Lets through what this clone's unpushed commits only carry: work that was in order when it was done. */
export async function excuseCarried(repo: Repository, all: Charges): Promise<Charges> {
  let charges = excuse(all, ({ conflicted }) => conflicted, "resolved-conflict");
  charges = excuse(charges, ({ commit, claim }) => predates(commit.committedAt, claim), "before-claim");
  charges = excuse(charges, (offence) => wasLeftBehind(repo, offence));
  if (charges.offences.length === 0) return charges;
  const passed = passedChanges(repo);
  const byPath = groupBy(passed, ({ path }) => path);
  const checked = await repeats(repo, charges.offences, ({ path }) => byPath.get(path) ?? []);
  charges = excuse(charges, (offence) => checked.has(offence));
  if (charges.offences.length === 0) return charges;
  return excuseTakenBack(await excuseRebased(repo, charges, passed));
}

/** A rebase gives a commit a new date, and at times new paths or lines. Its author stamp leads to the original. */
async function excuseRebased(repo: Repository, charges: Charges, passed: StampedChange[]): Promise<Charges> {
  const { replayed, stopped } = await rebasedStamps(repo);
  const rebased = charges.offences.filter(({ commit }) => replayed.has(authorStamp(commit)));
  if (rebased.length === 0) return charges;
  const commits = rebased.map(({ commit }) => commit);
  const known = groupBy<StampedChange | Original>(
    [...passed, ...(await originalsOf(repo, commits))],
    ({ stamp }) => stamp,
  );
  const sources = ({ commit, claim }: Offence): StampedChange[] =>
    (known.get(authorStamp(commit)) ?? []).filter(
      (source) => !("published" in source) || source.published || predates(source.committedAt, claim),
    );
  const samePath = (offence: Offence): StampedChange[] =>
    sources(offence).filter(({ path }) => path === offence.path);
  // When the trunk renamed the file, the original has it under another path.
  const same = await repeats(repo, rebased, (offence) =>
    (samePath(offence).length > 0 ? samePath : sources)(offence),
  );
  const moved = movedFiles(rebased, samePath);
  const resolved = (offence: Offence): boolean => {
    const versions = samePath(offence).flatMap(({ before, after }) => [before, after]);
    return (
      stopped.has(authorStamp(offence.commit)) && versions.length > 0 && !versions.includes(offence.before)
    );
  };
  return excuse(
    excuse(charges, (offence) => same.has(offence) || moved.has(offence)),
    resolved,
    "resolved-conflict",
  );
}

/** A rename that is rebased over an edit takes the edit along, so both its ends differ from the original's. */
function movedFiles(
  rebased: readonly Offence[],
  samePath: (offence: Offence) => StampedChange[],
): Set<Offence> {
  const removals = rebased.filter(
    (offence) => !offence.after && samePath(offence).some(({ after }) => !after),
  );
  const commits = new Set(removals.map(({ commit }) => commit));
  const additions = rebased.filter(
    (offence) =>
      !offence.before && commits.has(offence.commit) && samePath(offence).some(({ before }) => !before),
  );
  return new Set([...removals, ...additions]);
}

async function originalsOf(repo: Repository, rebased: readonly Commit[]): Promise<Original[]> {
  const stamps = new Set(rebased.map(authorStamp));
  const earliest = rebased.reduce((time, { authoredAt }) => Math.min(time, authoredAt), Date.now());
  const since = `--max-age=${Math.max(0, Math.floor((earliest - DAY) / 1000))}`;
  const [recent, published] = await Promise.all([
    listCommits(repo, [], [since, "--no-merges", "--reflog", "--remotes"]),
    commitIds(repo, [], [since, "--no-merges", "--remotes"]),
  ]);
  const ids = new Set(rebased.map(({ id }) => id));
  const originals = recent.filter((commit) => stamps.has(authorStamp(commit)) && !ids.has(commit.id));
  return (await workOf(repo, originals)).map(({ commit, ...change }) => ({
    ...change,
    stamp: authorStamp(commit),
    committedAt: commit.committedAt,
    published: published.has(commit.id),
  }));
}
