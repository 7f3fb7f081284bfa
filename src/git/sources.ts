import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { branchOf } from "./branches.js";
import type { Repository } from "./repository.js";
import { git, gitFields } from "./run.js";

/** A line of work other than the one checked out here. */
export interface Source {
  readonly tip: string;
  /** Null for a worktree on a detached HEAD. */
  readonly branch: string | null;
  readonly remote?: string | undefined;
  /** The folder of the worktree that has it checked out. */
  readonly worktree?: string | undefined;
}

/** The remote-tracking branches with a commit after `since`. */
export async function recentRemoteBranches(repo: Repository, since: number): Promise<Source[]> {
  const format = "--format=%(committerdate:unix) %(objectname) %(refname) %(symref)";
  const lines = (await git(repo, ["for-each-ref", format, "refs/remotes"])).split("\n");
  return lines.flatMap((line) => {
    const [time, tip = "", ref = "", target] = line.split(" ");
    if (target || !(Number(time) * 1000 > since)) return [];
    const { name, remote } = branchOf(repo, ref);
    return { tip, branch: name, remote };
  });
}

/** What each of the clone's worktrees has checked out, this one included. */
export async function worktreeHeads(repo: Repository): Promise<Source[]> {
  if (!existsSync(join(repo.commonDir, "worktrees"))) return [];
  const listing = (await gitFields(repo, ["worktree", "list", "--porcelain", "-z"])).join("\0");
  return listing.split("\0\0").flatMap((entry) => {
    const field = (name: string): string | undefined =>
      entry
        .split("\0")
        .find((line) => line.startsWith(`${name} `))
        ?.slice(name.length + 1);
    const [tip, ref] = [field("HEAD"), field("branch")];
    if (!tip || /^0+$/.test(tip) || field("prunable")) return [];
    return { tip, branch: ref ? branchOf(repo, ref).name : null, worktree: field("worktree") };
  });
}

/** The commits made in this worktree, by its reflog. An e-mail would not tell one person's agents apart. */
export function madeHere({ gitDir }: Repository): Set<string> {
  const file = join(gitDir, "logs", "HEAD");
  const making = /\t(commit|cherry-pick|revert|am|[^:]*\((pick|continue|squash|fixup|reword)\))/;
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return new Set(lines.flatMap((line) => (making.test(line) && line.split(" ")[1]) || []));
}
