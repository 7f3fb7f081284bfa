import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import type { Environment } from "../git/run.js";

const KEPT_CHARACTERS = 16_000;

/** Runs a line in the shell with no input. Gives the end of its output, and how it failed if it did. */
export async function runShellLine(
  line: string,
  { cwd, env }: { readonly cwd: string; readonly env: Environment },
): Promise<{ failure: string | undefined; output: string }> {
  const child = spawn(line, { cwd, env, shell: true, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS);
    });
  }
  const closed = once(child, "close").catch(() => undefined);
  const [code, signal] = await once(child, "exit");
  // A server that it left running holds the pipes open for ever.
  await Promise.race([closed, sleep(500, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  const failure = code === 0 ? undefined : signal ? `was ended by ${signal}` : `exited with ${code}`;
  return { failure, output: stripVTControlCharacters(output) };
}
