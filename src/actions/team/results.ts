import type { Claim, Success } from "../results.js";

export interface Message {
  readonly id: string;
  readonly from: string;
  /** Null when it went to everyone. */
  readonly to: string | null;
  readonly text: string;
  readonly at: string;
}

export interface SendResult extends Success {
  readonly sent: Message;
}

export interface InboxResult extends Success {
  /** Oldest first. */
  readonly messages: readonly Message[];
  readonly syncedAt: string | null;
}

export interface Task {
  readonly id: string;
  readonly title: string;
  readonly paths: readonly string[];
  /** The tasks that must be done first. */
  readonly after: readonly string[];
  /** The agent that it is meant for, if any. */
  readonly to: string | null;
  readonly creator: string;
  readonly createdAt: string;
  readonly state: "pending" | "in-progress" | "completed";
  /** Who is doing it, or did. */
  readonly owner: string | null;
  /** When the lease of a task in progress runs out. */
  readonly expiresAt: string | null;
  readonly completedAt: string | null;
  /** Null unless the task needs a plan. */
  readonly plan: {
    readonly state: "needed" | "submitted" | "approved" | "rejected";
    readonly text: string;
    readonly reviewer: string | null;
    readonly note: string;
  } | null;
  /** What a pending task is waiting for. Each message is safe to print. */
  readonly blockers: readonly { readonly code: string; readonly message: string }[];
}

export interface TaskResult extends Success {
  readonly task: Task;
  /** The claims that came or went with it. */
  readonly claims: readonly Claim[];
}

export interface TasksResult extends Success {
  /** Oldest first. */
  readonly tasks: readonly Task[];
  readonly syncedAt: string | null;
}
