import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Location } from "./location.js";

/** What the next commit in a worktree concludes. */
export interface InProgress {
  /** The heads that are being merged. */
  readonly merged: readonly string[];
  /** Every commit that `merge --squash` took in. */
  readonly squashed: readonly string[];
  readonly rebasing: boolean;
}

/** Reads git's state files, without starting git. */
export function inProgress({ gitDir }: Location): InProgress {
  const has = (name: string): boolean => existsSync(join(gitDir, name));
  const read = (name: string): string => (has(name) ? readFileSync(join(gitDir, name), "utf8") : "");
  // An interactive rebase leaves ordinary commit messages in the same file.
  const squash = read("SQUASH_MSG");
  const listed = squash.startsWith("Squashed commit") ? squash.match(/(?<=^commit )[0-9a-f]{40,64}/gm) : null;
  return {
    merged: read("MERGE_HEAD").match(/^[0-9a-f]{40,64}/gm) ?? [],
    squashed: listed ?? [],
    rebasing: has("rebase-merge") || has("rebase-apply/rebasing"),
  };
}
