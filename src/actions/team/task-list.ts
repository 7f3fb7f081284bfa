import type { Snapshot } from "../../ledger/snapshot.js";
import { endedSessions } from "../../local/sessions.js";
import type { Contender } from "../../rules/queue.js";
import type { Draft } from "../../rules/state.js";
import { blockersFor } from "../../rules/tasks/blockers.js";
import { leaseOf, type TaskRecord, tasksInOrder } from "../../rules/tasks/task.js";
import { consult } from "../consult.js";
import { takeNotices } from "../inbox.js";
import { draftOf } from "../turns/watch.js";
import type { Workspace } from "../workspace.js";
import type { Task, TasksResult } from "./results.js";

export async function listTasks(
  workspace: Workspace,
  { fetch = true }: { readonly fetch?: boolean | undefined } = {},
): Promise<TasksResult> {
  const { repo, me } = workspace;
  const { snapshot, notices, syncedAt } = await consult(repo, { fetch });
  const tasks = tasksIn(snapshot, { ...me, inherits: endedSessions(repo, me) });
  return {
    ok: true,
    tasks,
    agent: me.id,
    notices: [...notices, ...takeNotices(repo, me, snapshot)],
    syncedAt,
  };
}

/** Every task, oldest first, with what keeps this agent from taking it. */
export function tasksIn(snapshot: Snapshot, by: Contender["by"]): Task[] {
  const ledger = draftOf(snapshot);
  const blockersOf = blockersFor(ledger, by);
  return tasksInOrder(ledger).map((task) => taskOf(ledger, task, blockersOf));
}

export function taskOf(ledger: Draft, task: TaskRecord, blockersOf: ReturnType<typeof blockersFor>): Task {
  const { id, title, patterns, after, to, creator, createdAt, completedAt, plan, tenure } = task;
  const lease = leaseOf(ledger, task);
  const state = completedAt ? "completed" : lease ? "in-progress" : "pending";
  return {
    id,
    title,
    paths: patterns,
    after,
    to,
    creator,
    createdAt,
    state,
    owner: (completedAt ? tenure : lease)?.owner ?? null,
    expiresAt: lease?.expiresAt ?? null,
    completedAt,
    plan: plan && { state: plan.state, text: plan.text, reviewer: plan.reviewer, note: plan.note },
    blockers: state === "pending" ? blockersOf(task).map(({ code, message }) => ({ code, message })) : [],
  };
}
