import * as z from "zod/mini";
import { parsePattern } from "../patterns/parse.js";
import { agent, record, text, time } from "./fields.js";
import type { Kind } from "./kinds.js";
import { MESSAGE_LENGTH, MESSAGE_LIFE, MESSAGES, type MessageRecord } from "./message.js";
import { TASK_LIMITS, TASKS, type TaskRecord } from "./tasks/task.js";

const ids = z.array(z.string().check(z.regex(/^[\w-]{2,64}$/)));

const taskSchema = z.looseObject({
  ...record,
  number: z.number(),
  title: text,
  patterns: z.array(z.string()).check(z.maxLength(TASK_LIMITS.paths)),
  after: ids,
  to: z.nullable(agent),
  creator: agent,
  createdAt: time,
  plan: z.nullable(
    z.looseObject({
      state: z.enum(["needed", "submitted", "approved", "rejected"]),
      text: z.string().check(z.maxLength(TASK_LIMITS.plan)),
      reviewer: z.nullable(agent),
      note: text,
    }),
  ),
  tenure: z.nullable(z.looseObject({ owner: agent, takenAt: time, expiresAt: time, claims: ids, kept: ids })),
  completedAt: z.nullable(time),
});

export const tasks: Kind<TaskRecord> = {
  table: TASKS,
  parse(value) {
    const task = taskSchema.parse(value);
    for (const pattern of task.patterns) parsePattern(pattern);
    return task;
  },
  spentAt: ({ completedAt }) =>
    completedAt ? Date.parse(completedAt) + TASK_LIMITS.life : Number.POSITIVE_INFINITY,
  // Work that was done is not done again.
  combine: (theirs, ours) => (ours.completedAt && !theirs.completedAt ? ours : theirs),
};

const messageSchema = z.looseObject({
  ...record,
  from: agent,
  to: z.nullable(agent),
  text: z.string().check(z.maxLength(MESSAGE_LENGTH)),
  at: time,
  readBy: z._default(z.array(z.string()), []),
});

export const messages: Kind<MessageRecord> = {
  table: MESSAGES,
  parse: (value) => messageSchema.parse(value),
  spentAt: ({ at }) => Date.parse(at) + MESSAGE_LIFE,
};
