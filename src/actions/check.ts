import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { ClaimError } from "../errors.js";
import { CLAIMS } from "../rules/claim.js";
import { meetings, wholly } from "../rules/collisions.js";
import { consult } from "./consult.js";
import { takeNotices } from "./inbox.js";
import { judge } from "./judge.js";
import type { Clearance, Refusal } from "./results.js";
import { readPath, readPatterns } from "./typed-paths.js";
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
    throw new ClaimError("usage", "there is nothing to check", "name some paths, or use --staged or --range");
  }
  const isWide = (typed: string): boolean => {
    const path = resolve(workspace.cwd, typed);
    return existsSync(path) ? statSync(path).isDirectory() : /[*?{]|\/$/.test(typed);
  };
  const files = paths.filter((typed) => !isWide(typed)).map((typed) => readPath(workspace, typed));
  const { patterns } = readPatterns(workspace, paths.filter(isWide));
  const reading = await consult(repo, { fetch });
  const { snapshot } = reading;
  const met = patterns.length > 0 ? meetings(snapshot.all(CLAIMS), patterns.map(wholly)) : [];
  const asked = new Set([...files, ...met.map(({ path }) => path)]);
  const { conflicts } = judge(repo, me, snapshot, asked, { writing: false });
  const notices = takeNotices(repo, me, snapshot);
  return verdict(reading, { agent: me.id, checked: paths.length, conflicts, notices });
}
