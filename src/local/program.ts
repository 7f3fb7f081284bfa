import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Environment } from "../git/run.js";

/** The binary. Every chunk of the build lies beside it. */
export const PROGRAM = join(import.meta.dirname, "bin.cjs");

/** What git sets for a hook, and would tie the new process to a commit that is long over. */
const HOOK_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|AUTHOR_.*)$/;

/** Starts the binary so that it outlives this process and holds none of its pipes. */
export function startDetached(args: readonly string[], cwd: string, env: Environment): void {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !HOOK_VARIABLES.test(name)));
  const options = { cwd, env: kept, detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [PROGRAM, ...args], options)
    .on("error", () => undefined)
    .unref();
}
