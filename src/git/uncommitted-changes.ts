import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { type Change, stagedChanges } from "./changes.js";
import type { Repository } from "./repository.js";
import { git, gitFields } from "./run.js";

const UNSTAGED = ["ls-files", "-z", "--modified", "--others", "--exclude-standard", "--deduplicate"];
const STAGE = ["update-index", "--add", "--remove", "--replace", "--info-only", "-z", "--stdin"];
// Neither a hook nor a shared index file may come of an index that is only ours.
const QUIETLY = ["-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false"];

/** What adding and committing the wanted paths would record, filters and modes included. Writes no object. */
export async function uncommittedChanges(
  repo: Repository,
  isWanted: (path: string) => boolean,
): Promise<Change[]> {
  if (repo.bare) return [];
  const paths = (await gitFields(repo, UNSTAGED)).filter(isWanted);
  const folder = mkdtempSync(join(tmpdir(), "git-claim-"));
  try {
    const index = resolve(repo.root, repo.env.GIT_INDEX_FILE || join(repo.gitDir, "index"));
    const copy = join(folder, "index");
    if (existsSync(index)) {
      const { atime, mtime } = statSync(index);
      copyFileSync(index, copy);
      // git rereads the files that are no older than the index, so a newer copy would hide a quick edit.
      utimesSync(copy, atime, mtime);
    }
    const scratch = { ...repo, env: { ...repo.env, GIT_INDEX_FILE: copy } };
    await git(scratch, [...QUIETLY, ...STAGE], { input: paths.map((path) => `${path}\0`).join("") });
    return (await stagedChanges(scratch)).filter(({ path }) => isWanted(path));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
