import type { Location } from "../git/location.js";
import type { Environment } from "../git/run.js";
import { ageOf, createJson, removeOlder, statePath } from "../local/files.js";
import { MINUTE } from "../text.js";
import { isRecent, readStatus } from "./status.js";

/** Starts a detached `sync`, at most once a minute per clone, and not while the remote is known to be down. */
export async function syncSoon(location: Location, env: Environment): Promise<void> {
  const started = statePath(location, "background", "started");
  if (ageOf(started) <= MINUTE || isRecent(readStatus(location)?.failure?.at, MINUTE)) return;
  removeOlder(statePath(location, "background"), MINUTE);
  if (createJson(started, {})) await syncNow(location, env);
}

/** Starts a detached `sync`, however recent the last one. */
export async function syncNow(location: Location, env: Environment): Promise<void> {
  const { startDetached } = await import("../local/program.js");
  startDetached(["hook", "sync"], location.root, env);
}
