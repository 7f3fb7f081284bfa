import type { Environment } from "./run.js";

const TIME_LIMIT = 1500;

/** The entries that git prints with `-z`. Runs without execa, so the edit guard can call it. */
export function askGit(cwd: string, env: Environment, args: readonly string[]): string[] {
  const { execFileSync } = process.getBuiltinModule("node:child_process");
  const output = execFileSync("git", ["--no-optional-locks", ...args], {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: TIME_LIMIT,
    stdio: ["ignore", "pipe", "pipe"],
  });
  return output.split("\0").filter(Boolean);
}
