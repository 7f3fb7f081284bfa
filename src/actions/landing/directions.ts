import type { Source } from "../../git/sources.js";
import type { Trunk } from "../../git/trunk.js";
import type { Lack } from "../../local/lacks.js";
import type { WorkRecord } from "../../rules/work.js";
import { shellWord, shown } from "../../text.js";

type Directions = Pick<Lack, "where" | "remedy">;

export function directionsTo({ tip, branch, remote, worktree }: Source, trunk: Trunk): Directions {
  const name = remote ? `${remote}/${branch}` : (branch ?? tip.slice(0, 12));
  if (worktree) return { where: `on ${shown(name)} in the worktree ${shown(worktree)}`, remedy: merge(name) };
  const isTrunk = branch === trunk.name && remote === trunk.remote?.name;
  if (!isTrunk) return { where: `on the unmerged branch ${shown(name)}`, remedy: merge(name) };
  return { where: `on the trunk, ${shown(name)}`, remedy: remote ? pull(remote, trunk.name) : merge(name) };
}

/** `isHere` when this clone has the work's commit. */
export function directionsToWork(work: WorkRecord & { readonly isHere: boolean }, trunk: Trunk): Directions {
  const remote = trunk.remote?.name;
  if (work.landedIn) return directionsTo({ tip: work.landedIn, branch: trunk.name, remote }, trunk);
  const commit = work.commit.slice(0, 12);
  const branch = work.branch ? `branch ${shown(work.branch)}, ` : "";
  const where = `by ${shown(work.owner)} that have not landed (${branch}commit ${commit})`;
  if (work.isHere) return { where, remedy: merge(commit) };
  return {
    where: work.pushed ? where : `${where} and may first have to be pushed from ${shown(work.machine, 60)}`,
    remedy: remote && work.branch ? pull(remote, work.branch) : merge(commit),
  };
}

function merge(name: string): string {
  return `git merge ${refWord(name)}`;
}

function pull(remote: string, branch: string): string {
  return `git pull --no-rebase ${shellWord(remote)} ${refWord(branch)}`;
}

/** Others name their branches, and a name must not pass for an option or a forced refspec. */
function refWord(name: string): string {
  return shellWord(/^[-+]/.test(name) ? `refs/heads/${name}` : name);
}
