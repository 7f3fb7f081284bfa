import type { Tool } from "./tool.js";
import { ask } from "./tools/ask.js";
import { check } from "./tools/check.js";
import { claim } from "./tools/claim.js";
import { done } from "./tools/done.js";
import { handoff } from "./tools/handoff.js";
import { inbox, send } from "./tools/messages.js";
import { release } from "./tools/release.js";
import { start } from "./tools/start.js";
import { status } from "./tools/status.js";
import { task } from "./tools/task.js";

export const TOOLS: readonly Tool[] = [
  claim,
  release,
  check,
  status,
  start,
  done,
  ask,
  handoff,
  task,
  send,
  inbox,
];
