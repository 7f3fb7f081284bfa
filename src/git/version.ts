import { type GitPlace, git } from "./run.js";

export const OLDEST_GIT = "2.39";

/** git's version, if it is older than we support. */
export async function outdatedGit(place: GitPlace): Promise<string | undefined> {
  const version = /\d+\.\d+/.exec(await git(place, ["version"]))?.[0];
  return version && version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0 ? version : undefined;
}
