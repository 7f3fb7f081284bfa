import type { Environment } from "./run.js";

/** Waiting for git blocks the hook's own timer, so each job that asks keeps to this much in all. */
export const ASKING_TIME = 1000;

/** The entries that git prints with `-z`. Runs without execa, so the edit guard can call it. */
export function askGit(
  cwd: string,
  env: Environment,
  args: readonly string[],
  deadline = Date.now() + ASKING_TIME,
): string[] {
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const output = execFileSync("git", ["--no-optional-locks", ...args], {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: Math.max(1, deadline - Date.now()),
    stdio: ["ignore", "pipe", "pipe"],
  });
  return output.split("\0").filter(Boolean);
}
