import type { Location } from "../../git/location.js";
import { openRepository } from "../../git/repository.js";
import type { Environment } from "../../git/run.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { SECOND } from "../../text.js";
import { consult } from "../consult.js";
import { listLacksInHook } from "../landing/list-lacks.js";
import { withoutLanded } from "../landing/settle.js";
import type { Reading } from "../reading.js";

// All that an agent's hook needs the git runner for. It is built apart, and loaded only when called for.

const FETCH_TIME = 2 * SECOND;

export async function fetchReading({ root }: Location, env: Environment): Promise<Reading> {
  const repo = await openRepository({ root, env });
  const reading = await consult(repo, { fetch: true, guard: true, timeout: FETCH_TIME });
  // Where nothing can be written, the guard still judges.
  await listLacksInHook(repo, reading.snapshot).catch(() => undefined);
  return reading;
}

export async function dropLanded(
  { root }: Location,
  env: Environment,
  snapshot: Snapshot,
): Promise<Snapshot> {
  return withoutLanded(await openRepository({ root, env }), snapshot, {});
}

export async function relistLacks({ root }: Location, env: Environment, snapshot: Snapshot): Promise<void> {
  await listLacksInHook(await openRepository({ root, env }), snapshot);
}
