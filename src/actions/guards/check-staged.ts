import { pendingStamp } from "../../git/rebases.js";
import { currentBranch, resolveRevision } from "../../git/refs.js";
import type { Repository } from "../../git/repository.js";
import { type StagedWork, stagedWork } from "../../git/staged-work.js";
import { rememberPassed } from "../../local/passed.js";
import type { ClaimRecord, Collision } from "../../rules/claim.js";
import { consult } from "../consult.js";
import { takeNotices } from "../inbox.js";
import { judge, keepUp } from "../judge.js";
import type { Reading } from "../reading.js";
import type { Clearance, Refusal } from "../results.js";
import { harmlessly } from "../sentry/sentry.js";
import { commitWarnings } from "../sentry/verify.js";
import { verdict } from "../verdict.js";
import type { Workspace } from "../workspace.js";
import { wasLeftBehind } from "./left-behind.js";
import { excuse, offencesIn, pathspecs } from "./offences.js";

const HINTED_PATHS = 10;

/** May the asker commit what is staged? */
export async function checkStaged(
  ws: Workspace,
  { fetch = true }: { fetch?: boolean } = {},
): Promise<Clearance | Refusal> {
  const [reading, work] = await Promise.all([consult(ws.repo, { fetch }), stagedWork(ws.repo)]);
  return (await judgeStaged(ws, reading, work, { writing: false })).result;
}

/** The same question from inside `git commit`, which also leaves a memory for the push and keeps claims alive. */
export async function guardCommit(ws: Workspace): Promise<Clearance | Refusal> {
  const { repo, me } = ws;
  const [reading, work] = await Promise.all([consult(repo, { fetch: true, guard: true }), stagedWork(repo)]);
  const { result, own, takenBack } = await judgeStaged(ws, reading, work, { writing: true });
  if (!result.ok) return result;
  // The push must still see a change that was taken back, to cancel it against the one it undoes.
  rememberPassed(
    repo,
    pendingStamp(repo),
    work.recorded.filter(({ path }) => !takenBack.has(path)),
  );
  const branch = own.length > 0 ? await currentBranch(repo) : null;
  await keepUp(repo, me, repo.env, { own, branch });
  return result;
}

async function judgeStaged(
  ws: Workspace,
  reading: Reading,
  work: StagedWork,
  manner: { writing: boolean },
): Promise<{ result: Clearance | Refusal; own: ClaimRecord[]; takenBack: Set<string> }> {
  const { repo, me } = ws;
  const paths = work.own.map(({ path }) => path);
  const { conflicts, breaches, own } = judge(repo, me, reading.snapshot, paths, manner);
  const staged = offencesIn(work.own, [...conflicts, ...breaches]);
  const all = excuse(staged, (offence) => wasLeftBehind(repo, offence));
  const charges = excuse(all, ({ path }) => work.conflicted.has(path), "resolved-conflict");
  const takenBack =
    charges.offences.length > 0
      ? await (await import("./taken-back.js")).pathsTakenBack(repo, charges.offences, work.own)
      : new Set<string>();
  const { offences, notices: warnings } = excuse(charges, ({ path }) => takenBack.has(path));
  const hints = offences.length > 0 ? await hintsFor(repo, offences, work) : [];
  const losses = await harmlessly(() => commitWarnings(ws, manner));
  const notices = [...takeNotices(repo, me, reading.snapshot), ...warnings, ...losses];
  const result = verdict(reading, {
    agent: me.id,
    checked: paths.length,
    conflicts: offences,
    notices,
    hints,
  });
  return { result, own, takenBack };
}

async function hintsFor(
  repo: Repository,
  held: readonly Collision[],
  { base }: StagedWork,
): Promise<string[]> {
  const paths = [...new Set(held.map(({ path }) => path))];
  const some = pathspecs(paths.slice(0, HINTED_PATHS));
  const more =
    paths.length > HINTED_PATHS
      ? [`do the same for the other ${paths.length - HINTED_PATHS} held paths`]
      : [];
  if (base)
    return [`keep what git merged:  git restore --source=${base.slice(0, 12)} --staged ${some}`, ...more];
  // `commit -a` and `commit PATH` stage into a lock file, so there is nothing to unstage.
  if (repo.env.GIT_INDEX_FILE?.endsWith(".lock")) return ["commit the rest by name:  git commit PATH..."];
  const unstage = (await resolveRevision(repo, "HEAD")) ? "git restore --staged" : "git rm --cached";
  return [`commit the rest:  ${unstage} ${some}`, ...more];
}
