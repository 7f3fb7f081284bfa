import { uncommittedFiles } from "../../git/files.js";
import { submit } from "../../ledger/submit.js";
import { readyToFinish } from "../../rules/tasks/finish.js";
import { readNote } from "../change.js";
import { consult } from "../consult.js";
import { unlandedWork } from "../landing/unlanded.js";
import { requireTrunk } from "../release.js";
import type { Refusal } from "../results.js";
import { draftOf } from "../turns/watch.js";
import { actorOf, type Workspace } from "../workspace.js";
import { gateOf, runGate } from "./gate.js";
import type { TaskResult } from "./results.js";
import { taskResult } from "./task-result.js";

export interface FinishOptions {
  /** Without it, the only task that the agent has. */
  readonly id?: string | undefined;
  readonly note?: string | undefined;
  readonly whenLanded?: boolean | undefined;
}

/** Completes a task once the gate has passed, and releases its paths, at once or when the work lands. */
export async function finishTask(
  workspace: Workspace,
  { id, note: typed, whenLanded }: FinishOptions = {},
): Promise<TaskResult | Refusal> {
  const { repo, me } = workspace;
  const note = readNote(typed);
  const by = await actorOf(workspace);
  const gate = gateOf(repo);
  if (whenLanded) await requireTrunk(workspace);
  // A gate can take minutes, which would be wasted on a task that is no longer this agent's.
  const reading = gate || whenLanded ? await consult(repo, { fetch: true }) : undefined;
  let task = id;
  if (gate && reading && !reading.unknown) {
    const ready = readyToFinish(draftOf(reading.snapshot), by, id);
    if (ready.refusal) return taskResult(workspace, by, ready.refusal);
    task = ready.task.id;
  }
  const failure = gate && (await runGate(repo, gate, { agent: me.id, task }));
  if (failure) return failure;
  const [found, uncommitted] = whenLanded
    ? await Promise.all([unlandedWork(workspace, []), uncommittedFiles(repo)])
    : [await unlandedWork(workspace, []).catch(() => []), undefined];
  return taskResult(
    workspace,
    by,
    await submit(repo, { kind: "task-done", by, task, note, found, uncommitted }),
  );
}

/** Makes a task pending again, and releases its paths. */
export async function dropTask(
  workspace: Workspace,
  { id, note: typed }: Omit<FinishOptions, "whenLanded"> = {},
): Promise<TaskResult | Refusal> {
  const note = readNote(typed);
  const [by, found] = await Promise.all([actorOf(workspace), unlandedWork(workspace, []).catch(() => [])]);
  return taskResult(
    workspace,
    by,
    await submit(workspace.repo, { kind: "task-drop", by, task: id, note, found }),
  );
}
