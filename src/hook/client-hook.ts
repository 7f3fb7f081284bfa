import { readFileSync, writeSync } from "node:fs";
import { answerEvent } from "../actions/client-event.js";
import { claude } from "../clients/claude.js";
import type { Adapter, Answer, Payload } from "../clients/event.js";
import { asClaimError } from "../errors.js";
import { quoted, shown } from "../text.js";

const ADAPTERS = new Map<string, Adapter>([["claude", claude]]);
/** A client that times a hook out lets the edit through without a word, so we give up first. */
const TIME_LIMIT = 2800;

/** Answers an agent client's hook. Any fault of ours lets the tool run, and says so. */
export async function runClientHook(name: string, args: readonly string[]): Promise<void> {
  const adapter = ADAPTERS.get(name);
  if (!adapter) {
    const known = ["pre-commit", "pre-push", "pre-receive", ...ADAPTERS.keys()].join(", ");
    writeSync(2, `claim: error: there is no hook ${quoted(name, 40)}\nhint: the hooks are ${known}\n`);
    process.exitCode = 1;
    return;
  }
  let payload: Payload = {};
  const finish = (answer: Answer): void => {
    const reply = adapter.reply(answer, payload);
    if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
    process.exit(0);
  };
  const unknown = (cause: string): void =>
    finish({ context: `claim: coordination unknown: ${shown(cause, 400)}` });
  setTimeout(() => unknown("the guard ran out of time"), TIME_LIMIT - process.uptime() * 1000);
  try {
    payload = JSON.parse(readFileSync(0, "utf8").trim()) ?? {};
    const event = adapter.read(payload);
    finish(event ? await answerEvent(event, { env: process.env, everywhere: args.includes("--user") }) : {});
  } catch (error) {
    unknown(asClaimError(error).message);
  }
}
