import { configValue, type Repository } from "./repository.js";
import { git, tryGit } from "./run.js";
import { remoteNames } from "./settings.js";

export interface Branch {
  /** Without `refs/heads/` or the remote's name. */
  readonly name: string;
  readonly tip: string;
  /** The remote that it is a copy from, if any. */
  readonly remote: string | undefined;
}

export interface Branches {
  readonly all: readonly Branch[];
  readonly trunk: string;
}

/** Local and remote-tracking branches. The trunk is `claim.trunk`, else the default of `remote` or of this server. */
export async function readBranches(repo: Repository, remote: string | undefined): Promise<Branches> {
  const format = "--format=%(objectname) %(refname) %(symref) %(HEAD)";
  const listing = await git(repo, ["for-each-ref", format, "refs/heads", "refs/remotes"]);
  const all: Branch[] = [];
  let standard: string | undefined;
  for (const line of listing.split("\n").filter(Boolean)) {
    const [tip = "", ref = "", target, current] = line.split(" ");
    if (!target) all.push({ ...branchOf(repo, ref), tip });
    if (repo.bare ? current === "*" : target && ref === `refs/remotes/${remote}/HEAD`) {
      standard = branchOf(repo, target || ref).name;
    }
  }
  const usual = ["main", "master"].find((name) => all.some((branch) => branch.name === name)) ?? "main";
  return { all, trunk: branchOf(repo, configValue(repo, "claim.trunk") || standard || usual).name };
}

/** Reads a full ref name. Anything else is taken for the name of a local branch. */
export function branchOf(repo: Repository, ref: string): Omit<Branch, "tip"> {
  if (!ref.startsWith("refs/remotes/")) return { name: ref.replace(/^refs\/heads\//, ""), remote: undefined };
  const rest = ref.slice("refs/remotes/".length);
  const remote = remoteNames(repo).find((name) => rest.startsWith(`${name}/`)) ?? rest.split("/")[0] ?? "";
  return { name: rest.slice(remote.length + 1), remote };
}

/** The branch that a revision such as `HEAD` or `origin/topic` names, if any. */
export async function namedBranch(repo: Repository, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "--symbolic-full-name", "--end-of-options", revision];
  const ref = (await tryGit(repo, args)).stdout.trim();
  return /^refs\/(heads|remotes)\//.test(ref) ? branchOf(repo, ref).name : undefined;
}

/** The tips of a remote's branches as it shows them now; none when it does not answer in time. */
export async function advertisedTips(repo: Repository, url: string, timeout: number): Promise<string[]> {
  const { stdout } = await tryGit(repo, ["ls-remote", "--heads", "--", url], { timeout });
  return stdout.match(/^[0-9a-f]{40,64}(?=\t)/gm) ?? [];
}
