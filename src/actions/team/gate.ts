import { configValue, type Repository } from "../../git/repository.js";
import { runShellLine } from "../../local/shell-line.js";
import { quoted, shown } from "../../text.js";
import type { Refusal } from "../results.js";

const LAST_LINES = 40;

/** The gate is this clone's own setting. Nothing in the ledger is ever run. */
export function gateOf(repo: Repository): string | undefined {
  return configValue(repo, "claim.gate")?.trim() || undefined;
}

/** Runs the gate at the top of the worktree. When it fails, the end of its output is the refusal. */
export async function runGate(
  repo: Repository,
  gate: string,
  { agent, task }: { readonly agent: string; readonly task?: string | undefined },
): Promise<Refusal | undefined> {
  const env = { ...repo.env, GIT_CLAIM_TASK_ID: task };
  const { failure, output } = await runShellLine(gate, { cwd: repo.root, env });
  if (!failure) return undefined;
  const lines = output.trimEnd().split(/\r?\n/).filter(Boolean).slice(-LAST_LINES);
  return {
    ok: false,
    reason: "gate",
    message: `the gate ${quoted(gate)} ${failure}`,
    output: lines.map((line) => shown(line)),
    hints: ["mend what it reports, then try again"],
    conflicts: [],
    agent,
    notices: [],
  };
}
