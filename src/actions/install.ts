import { ClaimError } from "../errors.js";
import { openRepository, type Repository } from "../git/repository.js";
import { settingsOf } from "../git/settings.js";
import { cloneId } from "../local/checkout.js";
import { clientFindings } from "../setup/client-findings.js";
import { addClientHooks, planAddition } from "../setup/client-hooks.js";
import { isEnforced } from "../setup/enforced.js";
import type { Finding } from "../setup/finding.js";
import { installGitHooks } from "../setup/git-hooks.js";
import { hookFinding } from "../setup/hook-findings.js";
import { clientsNamed, projectTargets, userTarget } from "../setup/settings-files.js";
import { sitesOf } from "../setup/sites.js";
import { trialIn } from "../setup/trial.js";
import type { Success } from "./results.js";
import type { Invocation } from "./workspace.js";

export interface InstallOptions {
  readonly clients?: readonly string[];
  /** Put the clients' hooks in the user's own settings, not the project's. */
  readonly user?: boolean;
}

export interface InstallResult extends Success {
  readonly install: {
    /** Where claims go; null when they stay in this clone. */
    readonly remote: string | null;
    /** The git hooks and the clients' hooks that are in place. */
    readonly hooks: readonly { readonly name: string; readonly file: string }[];
    /** What is left to do by hand. */
    readonly findings: readonly Finding[];
    /** Shell lines that show a refused commit. */
    readonly trial: readonly string[];
  };
}

export async function install(invocation: Invocation, options: InstallOptions = {}): Promise<InstallResult> {
  const { env, cwd } = invocation;
  const { user = false } = options;
  const clients = clientsNamed(options.clients ?? []);
  if (user && clients.length === 0) {
    throw new ClaimError("bad-usage", "--user needs a client", "git claim install --for claude --user");
  }
  const repo = await repositoryToSetUp(invocation, user);
  if (repo?.bare && !user && clients.length > 0) {
    throw new ClaimError("bad-usage", "a bare repository has no files to edit", "run this in a worktree");
  }
  const remote = repo && !repo.bare ? settingsOf(repo).remote : undefined;
  const targets = clients.flatMap((c) => (repo && !user ? projectTargets(repo, c) : userTarget(env, c)));
  const edits = targets.map(planAddition);
  if (repo) {
    // Hooks in a user's own settings act only in clones that have local state.
    cloneId(repo);
    installGitHooks(repo);
  }
  for (const edit of edits) addClientHooks(repo, edit);
  const sites = repo ? sitesOf(repo).map((site) => ({ ...site, finding: hookFinding(repo, site) })) : [];
  const hooks = [
    ...sites.filter(({ finding }) => !finding).map(({ hook, file }) => ({ name: hook, file })),
    ...targets.map(({ client, file }) => ({ name: client.name, file })),
  ];
  const findings = sites.flatMap(({ finding }) => finding ?? []);
  const trial = repo && isEnforced(repo) ? trialIn(cwd) : [];
  const notices = clients
    .flatMap((client) => clientFindings(repo, env, client))
    .map(({ code, message, fix }) => ({ code, message: `${message}; ${fix}` }));
  return {
    ok: true,
    install: { remote: remote?.label ?? null, hooks, findings, trial },
    agent: null,
    notices,
  };
}

/** The user's own settings can be changed from outside any repository. */
export async function repositoryToSetUp(
  { cwd, env }: Invocation,
  user: boolean,
): Promise<Repository | undefined> {
  try {
    return await openRepository({ root: cwd, env });
  } catch (error) {
    if (user && error instanceof ClaimError && error.code === "no-repository") return undefined;
    throw error;
  }
}
