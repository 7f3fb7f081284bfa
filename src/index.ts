export type {
  AssignResult,
  Claim,
  ClaimsResult,
  Clearance,
  Conflict,
  ListResult,
  LogEvent,
  LogResult,
  Notice,
  Refusal,
  SyncResult,
  Turn,
  UpdateResult,
  WhoamiResult,
} from "./actions/results.js";
export type {
  InboxResult,
  Message,
  SendResult,
  Task,
  TaskResult,
  TasksResult,
} from "./actions/team/results.js";
export { ClaimError } from "./errors.js";
export type { Claims, OpenOptions } from "./library/claims.js";
export { openClaims } from "./library/open-claims.js";
