import type { Commit } from "./commits.js";
import type { Repository } from "./repository.js";
import { git } from "./run.js";

const ENTRIES = 10_000;
const STEP =
  /^(\d+) <(.*?)> (?:rebase|pull|commit)[^:]*\((pick|reword|edit|squash|fixup|amend|continue)\): /gm;

/** Names a commit by what a rebase leaves as it was. */
export function authorStamp(commit: Pick<Commit, "authoredAt" | "authorEmail">): string {
  return `${commit.authoredAt} ${commit.authorEmail}`;
}

/** The stamp of the commit in the making, which git hands to its commit hooks. */
export function pendingStamp({ env }: Repository): string {
  const authoredAt = Number(/\d+/.exec(env.GIT_AUTHOR_DATE ?? "")?.[0]) * 1000;
  return authorStamp({ authoredAt, authorEmail: env.GIT_AUTHOR_EMAIL ?? "" });
}

/** The stamps of the commits that were rebased or amended in this clone, and of those that a rebase stopped at. */
export async function rebasedStamps(
  repo: Repository,
): Promise<{ replayed: Set<string>; stopped: Set<string> }> {
  const format = ["--format=%at <%ae> %gs", "--no-show-signature", "--encoding=UTF-8"];
  const args = ["log", "--walk-reflogs", `--max-count=${ENTRIES}`, ...format, "--exclude=refs/*", "--all"];
  const stamps = { replayed: new Set<string>(), stopped: new Set<string>() };
  for (const [, seconds, authorEmail = "", step] of (await git(repo, args)).matchAll(STEP)) {
    const stamp = authorStamp({ authoredAt: Number(seconds) * 1000, authorEmail });
    stamps.replayed.add(stamp);
    if (step === "continue") stamps.stopped.add(stamp);
  }
  return stamps;
}
