import type { Flags } from "./command.js";

export const TTL = {
  ttl: { value: "DURATION", summary: "How long it lasts, such as 90m or 1d (default 2h, at most 7d)" },
} as const satisfies Flags;

export const LITERAL = {
  literal: { summary: "Never read a list of all of a directory's files as dir/**" },
} as const satisfies Flags;

export const NO_FETCH = {
  "no-fetch": { summary: "Use the last known ledger and leave the network alone" },
} as const satisfies Flags;
