import { crc32 } from "node:zlib";
import type { Environment } from "../git/run.js";
import type { Session } from "../local/identity.js";

/** A client's ids as identity segments: short, safe to print, and the same in a hook and in a shell. */
export function sessionOf(client: string, session: string, subagent?: string, role = "agent"): Session {
  return { session: segment(client, session), subagent: subagent ? segment(role, subagent) : undefined };
}

/** The sessions that a shell's variables name. Nested clients pass on each other's, so there may be several. */
export function sessionsIn(env: Environment): Session[] {
  const { CLAUDE_CODE_SESSION_ID: claude } = env;
  return claude ? [sessionOf("claude", claude)] : [];
}

function segment(kind: string, id: string): string {
  const label =
    kind
      .replace(/[^\w]+/g, "-")
      .replace(/^-/, "")
      .slice(0, 24) || "agent";
  return `${label}-${crc32(id).toString(16).padStart(8, "0")}`;
}
