import { asClaimError } from "../../errors.js";
import { readBranches } from "../../git/branches.js";
import type { Work } from "../../git/commit-work.js";
import type { Commit } from "../../git/commits.js";
import { type RefUpdate, updatedBranch } from "../../git/push-updates.js";
import { settingsOf } from "../../git/settings.js";
import { lackedByRemote, leadingTo, type Push, unpushedCommits } from "../../git/unpushed.js";
import { waitingFiles } from "../../ledger/outbox.js";
import { flush } from "../../ledger/submit.js";
import { SECOND, shown } from "../../text.js";
import { consult } from "../consult.js";
import { judge, keepUp } from "../judge.js";
import { noteWork } from "../landing/note-work.js";
import type { Clearance, Notice, Refusal } from "../results.js";
import { verdict } from "../verdict.js";
import type { Workspace } from "../workspace.js";
import { excuseCarried } from "./carried.js";
import { harmsLedger } from "./ledger-push.js";
import { conflictsOf, excuse, offencesIn, takeBackHints, workToJudge } from "./offences.js";

const PATIENCE = 3 * SECOND;

/** May the asker push this? Undefined when the push brings no commits, so that there is nothing to ask. */
export async function guardPush(ws: Workspace, push: Push): Promise<Clearance | Refusal | undefined> {
  const { repo, me } = ws;
  const { remote, ref } = settingsOf(repo);
  const updates = push.updates.filter((update) => update.ref !== ref);
  if (remote && (await harmsLedger(repo, push, { remote, ref }))) {
    const message = `this push would overwrite or delete ${ref}, the ledger of claims on ${remote.label}`;
    const hints = [
      "push branches and tags by name, or with --all or --tags; only git claim writes the ledger",
    ];
    return { ok: false, agent: me.id, reason: "ledger", message, hints, conflicts: [], notices: [] };
  }
  if (updates.every(({ to }) => !to)) return undefined;

  const rest = { ...push, updates };
  const [reading, commits] = await Promise.all([
    consult(repo, { fetch: true, guard: true }),
    unpushedCommits(repo, rest, remote?.name),
  ]);
  const work = await workToJudge(repo, reading.snapshot, commits);
  const paths = pathsOf(work);
  const { conflicts, breaches, own } = judge(repo, me, reading.snapshot, paths, { writing: false });
  let charges = await excuseCarried(repo, offencesIn(work, [...conflicts, ...breaches]));
  if (charges.offences.length > 0) {
    const lacked = await lackedByRemote(repo, rest, PATIENCE);
    charges = excuse(charges, ({ commit }) => !lacked.has(commit.id));
  }
  const { offences, notices } = charges;
  const hints = takeBackHints(offences);
  const result = verdict(reading, {
    agent: me.id,
    checked: paths.length,
    conflicts: conflictsOf(offences),
    notices,
    hints,
  });
  if (!result.ok || own.length === 0 || reading.unknown) return result;
  const failure = await nameBranches(ws, { updates, commits, work }).catch(branchNotNamed);
  return failure ? { ...result, notices: [...result.notices, failure] } : result;
}

/** Writes into the asker's claims the branch that their work is pushed to, before CI or the server looks. */
async function nameBranches(
  { repo, me }: Workspace,
  {
    updates,
    commits,
    work,
  }: { updates: readonly RefUpdate[]; commits: readonly Commit[]; work: readonly Work[] },
): Promise<undefined> {
  const { trunk } = await readBranches(repo, settingsOf(repo).remote?.name);
  for (const update of updates) {
    const branch = updatedBranch(update);
    if (!update.to || !branch || branch === trunk) continue;
    // A commit may have queued the local branch's name, which must not land after the pushed one.
    if (waitingFiles(repo).length > 0) await flush(repo, { timeout: PATIENCE });
    const { snapshot } = await consult(repo, { fetch: false });
    const ids = leadingTo(update.to, commits);
    const paths = pathsOf(work.filter(({ commit }) => ids.has(commit.id)));
    const { own } = judge(repo, me, snapshot, paths, { writing: false });
    const due = await keepUp(repo, me, repo.env, { own, branch, background: false });
    if (own.length > 0) await noteWork(repo, branch);
    if (due || own.some(({ landing }) => landing)) await flush(repo, { timeout: PATIENCE });
  }
}

function branchNotNamed(error: unknown): Notice {
  const cause = shown(asClaimError(error).message, 400);
  return {
    code: "branch-not-updated",
    message: `your claims may not name this branch yet (${cause}); run git claim sync`,
  };
}

function pathsOf(work: readonly Work[]): string[] {
  return [...new Set(work.map(({ path }) => path))];
}
