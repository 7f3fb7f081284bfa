import type { Repository } from "./repository.js";
import { gitFields } from "./run.js";

/** The paths in the index. */
export async function trackedFiles(repo: Repository): Promise<string[]> {
  return repo.bare ? [] : gitFields(repo, ["ls-files", "-z", "--deduplicate"]);
}

/** The files that are neither tracked nor ignored. */
export async function untrackedFiles(repo: Repository): Promise<string[]> {
  return repo.bare ? [] : gitFields(repo, ["ls-files", "-z", "--others", "--exclude-standard"]);
}

/** Staged, unstaged and untracked. */
export async function uncommittedFiles(repo: Repository): Promise<string[]> {
  const entries = await gitFields(repo, ["status", "--porcelain", "-z", "--no-renames", "-uall"]);
  return entries.map((entry) => entry.slice(3).replace(/\/$/, ""));
}
