import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { ClaimError } from "../errors.js";
import { trackedFiles } from "../git/files.js";
import { covers } from "../patterns/match.js";
import { overlap } from "../patterns/overlap.js";
import type { Scope } from "../patterns/parse.js";
import { CLAIMS } from "../rules/claim.js";
import { meetings, wholly } from "../rules/collisions.js";
import { patternsOf } from "../rules/policy.js";
import { apartFromIgnored } from "./agent-hook/ignored.js";
import { consult } from "./consult.js";
import { takeNotices } from "./inbox.js";
import { judge } from "./judge.js";
import { isRestricted, policiesIn } from "./restrictions.js";
import type { Clearance, Refusal } from "./results.js";
import { strangersRuns, underRuns } from "./turns/leased.js";
import { readPath, readPatterns } from "./typed/paths.js";
import { verdict } from "./verdict.js";
import type { Workspace } from "./workspace.js";

export interface CheckOptions {
  /** Files. A directory or a pattern asks about everything in it. */
  readonly paths: readonly string[];
  readonly fetch?: boolean | undefined;
}

/** May I touch these? */
export async function check(
  workspace: Workspace,
  { paths, fetch = true }: CheckOptions,
): Promise<Clearance | Refusal> {
  const { repo, me } = workspace;
  if (paths.length === 0) {
    throw new ClaimError(
      "bad-usage",
      "there is nothing to check",
      "name some paths, or use --staged or --range",
    );
  }
  const isWide = (typed: string): boolean => {
    const path = resolve(workspace.cwd, typed);
    return existsSync(path) ? statSync(path).isDirectory() : /[*?{]|\/$/.test(typed);
  };
  const files = paths.filter((typed) => !isWide(typed)).map((typed) => readPath(workspace, typed));
  const { patterns } = readPatterns(workspace, paths.filter(isWide));
  const reading = await consult(repo, { fetch });
  const { snapshot } = reading;
  const except = patternsOf(policiesIn(snapshot), "exempt");
  const scopes = patterns.map((pattern) => ({ pattern, except }));
  const runs = strangersRuns(repo, me, snapshot);
  const met = scopes.length > 0 ? meetings([...snapshot.all(CLAIMS), ...runs], scopes) : [];
  const asked = new Set([...files, ...met.map(({ path }) => path)]);
  const { conflicts } = judge(repo, me, snapshot, asked, { writing: false });
  const existing = scopes.length > 0 && isRestricted(snapshot) ? await filesIn(workspace, scopes) : [];
  const { breaches } = judge(repo, me, snapshot, [...files, ...existing], { writing: false });
  const obstacles = [
    ...conflicts,
    ...underRuns(snapshot, runs, [...asked]),
    ...apartFromIgnored(repo, repo.env, breaches),
  ];
  const notices = takeNotices(repo, me, snapshot);
  return verdict(reading, { agent: me.id, checked: paths.length, conflicts: obstacles, notices });
}

/** The tracked files in each scope; where it has none yet, a path that it could have. */
async function filesIn({ repo }: Workspace, scopes: readonly Scope[]): Promise<string[]> {
  const tracked = await trackedFiles(repo);
  return scopes.flatMap((scope) => {
    const files = tracked.filter((path) => covers(scope, path));
    return files.length > 0 ? files : (overlap(scope, wholly("**"))?.path ?? []);
  });
}
