import { join } from "node:path";
import type { Repository } from "../git/repository.js";
import { isInstalledIn } from "../setup/client-findings.js";
import { planRemoval, removeClientHooks } from "../setup/client-hooks.js";
import { removeGitHooks } from "../setup/git-hooks.js";
import { tidyKept } from "../setup/kept-hooks.js";
import { CLIENTS, projectTargets, userTarget } from "../setup/settings-files.js";
import { callsGuard, sitesOf } from "../setup/sites.js";
import { shown } from "../text.js";
import { repositoryToSetUp } from "./install.js";
import type { Notice, Success } from "./results.js";
import type { Invocation } from "./workspace.js";

export interface UninstallResult extends Success {
  /** The files that were restored, edited or deleted. */
  readonly uninstall: { readonly files: readonly string[] };
}

/** Removes this clone's hooks, and with `user` those in the user's own settings too. Claims stay. */
export async function uninstall(invocation: Invocation, { user = false } = {}): Promise<UninstallResult> {
  const repo = await repositoryToSetUp(invocation, user);
  const own = CLIENTS.map((client) => userTarget(invocation.env, client));
  const project = repo ? CLIENTS.flatMap((client) => projectTargets(repo, client)) : [];
  const edits = [...project, ...(user ? own : [])].map(planRemoval);
  const files = repo ? removeGitHooks(repo) : [];
  for (const edit of edits) removeClientHooks(repo, edit);
  files.push(...edits.filter(({ before, after }) => before !== after).map(({ target }) => target.file));
  const left = [
    ...(repo ? leftIn(repo) : []),
    ...own
      .filter(isInstalledIn)
      .map(({ file }) => `${shown(file)} keeps its hook until \`uninstall --user\``),
  ];
  const notices = left.map((message): Notice => ({ code: "left-in-place", message }));
  return { ok: true, uninstall: { files }, agent: null, notices };
}

function leftIn(repo: Repository): string[] {
  const folders = new Set([join(repo.commonDir, "hooks"), repo.hooksDir]);
  const kept = [...folders].flatMap((folder) => tidyKept(folder) ?? []);
  const byHand = sitesOf(repo).filter(({ file, hook }) => callsGuard(file, hook));
  return [
    ...kept.map(
      (folder) => `earlier hooks stay in ${shown(folder)}, because their places have changed since`,
    ),
    ...byHand.map(({ file, hook }) => `${shown(file)} still has the ${hook} lines that were added by hand`),
  ];
}
