import type { Discard } from "../../clients/shell/git-commands.js";
import { ASKING_TIME } from "../../git/ask.js";
import type { Environment } from "../../git/run.js";
import { workingTreeAt } from "../../git/working-tree.js";

/** The absolute paths of the files whose uncommitted changes would really be lost. */
export function discardedFiles(discards: readonly Discard[], env: Environment): string[] {
  const deadline = Date.now() + ASKING_TIME;
  const files = discards.flatMap(({ cwd, pathspecs, changes, untracked, spared = [] }) => {
    const tree = workingTreeAt(cwd, env, deadline);
    if (!tree) return [];
    const changed = changes
      ? tree.changed(pathspecs).filter((file) => changes === "all" || file[changes])
      : [];
    const added = untracked ? tree.untracked(pathspecs, { loose: untracked === "loose", spared }) : [];
    return [...changed.map(({ path }) => path), ...added];
  });
  return [...new Set(files)];
}
