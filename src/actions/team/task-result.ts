import type { Actor, Outcome } from "../../rules/operation.js";
import { blockersFor } from "../../rules/tasks/blockers.js";
import { taskNamed } from "../../rules/tasks/find.js";
import { tasksInOrder } from "../../rules/tasks/task.js";
import { quoted } from "../../text.js";
import { resultOf } from "../change.js";
import type { Notice, Refusal } from "../results.js";
import { knownLedger } from "../turns/watch.js";
import type { Workspace } from "../workspace.js";
import type { Task, TaskResult } from "./results.js";
import { taskOf } from "./task-list.js";

const EXPLAINED = 10;

/** Shapes the outcome of an operation on a task. A refusal says what each task in question waits for. */
export async function taskResult(
  workspace: Workspace,
  by: Actor,
  outcome: Outcome,
  notices: readonly Notice[] = [],
): Promise<TaskResult | Refusal> {
  const result = await resultOf(workspace, outcome, { notices });
  const ledger = await knownLedger(workspace.repo);
  const blockersOf = blockersFor(ledger, by);
  if (result.ok) {
    const task = taskOf(ledger, taskNamed(ledger, outcome.subject ?? ""), blockersOf);
    return { ok: true, task, claims: result.claims, agent: result.agent, notices: result.notices };
  }
  if (!outcome.fact) return result;
  const tasks = tasksInOrder(ledger)
    .filter(({ id }) => outcome.subject === undefined || id === outcome.subject)
    .map((task) => taskOf(ledger, task, blockersOf))
    .filter(({ state }) => outcome.subject !== undefined || state === "pending");
  const reason = outcome.refused ?? result.reason;
  return { ...result, reason, message: outcome.fact, hints: hintsFor(reason, tasks), tasks };
}

function hintsFor(reason: string, tasks: readonly Task[]): Refusal["hints"] {
  if (reason === "plan")
    return tasks.map(
      ({ id }) => `send one, and have another agent approve it:  git claim task plan ${id} TEXT`,
    );
  if (reason !== "no-task" && reason !== "blocked") return ["`git claim task list` shows each task's state"];
  const waits = tasks.slice(0, EXPLAINED).map(
    ({ id, title, blockers }) =>
      `task ${id} ${quoted(title, 60)}: ${blockers
        .slice(0, 3)
        .map(({ message }) => message)
        .join("; ")}`,
  );
  const more =
    tasks.length > EXPLAINED ? [`\`git claim task list\` shows the other ${tasks.length - EXPLAINED}`] : [];
  return [...waits, ...more, "to wait for work:  git claim task take --wait 10m"];
}
