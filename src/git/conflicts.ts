import { askGit } from "./ask.js";
import { inProgress } from "./in-progress.js";
import type { Location } from "./location.js";
import type { Environment } from "./run.js";

/**
 * The paths that the merge, squash or rebase in progress left in conflict, also those since marked as
 * resolved. Starts git only when one is in progress, and without execa, so the edit guard can call it.
 */
export function conflictedPaths(location: Location, env: Environment): string[] {
  const { merged, squashed, rebasing } = inProgress(location);
  if (merged.length === 0 && squashed.length === 0 && !rebasing) return [];
  const entries = askGit(location.root, env, ["ls-files", "-z", "--unmerged", "--resolve-undo"]);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
}
