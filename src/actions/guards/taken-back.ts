import type { Change } from "../../git/changes.js";
import { workOf } from "../../git/commit-work.js";
import { isByUser, listCommits } from "../../git/commits.js";
import { currentBranch } from "../../git/refs.js";
import type { Repository } from "../../git/repository.js";
import type { Collision } from "../../rules/claim.js";
import { excuseCarried } from "./carried.js";
import { groupBy, offencesIn } from "./offences.js";

/** The held paths where the commit undoes just what the push guard would refuse on this branch. */
export async function pathsTakenBack(
  repo: Repository,
  held: readonly Collision[],
  staged: readonly Change[],
): Promise<Set<string>> {
  const branch = await currentBranch(repo);
  const elsewhere = ["--not", ...(branch ? [`--exclude=${branch}`] : []), "--branches", "--remotes"];
  const unpushed = await listCommits(repo, ["HEAD"], ["--max-count=200", ...elsewhere]);
  const work = await workOf(
    repo,
    unpushed.filter((commit) => isByUser(repo, commit)),
  );
  const { offences } = await excuseCarried(repo, offencesIn(work, held));
  const byPath = groupBy(offences, ({ path }) => path);
  const undoes = ({ path, before, after }: Change): boolean =>
    byPath.get(path)?.[0]?.before === after && byPath.get(path)?.at(-1)?.after === before;
  return new Set(staged.filter(undoes).map(({ path }) => path));
}
