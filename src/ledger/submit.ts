import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { onExit } from "signal-exit";
import { ClaimError, systemCode } from "../errors.js";
import type { Repository } from "../git/repository.js";
import { settingsOf } from "../git/settings.js";
import { statePath } from "../local/files.js";
import type { Request } from "../rules/apply.js";
import type { Notice } from "../rules/notice.js";
import type { Outcome } from "../rules/operation.js";
import { SECOND, spanOf } from "../text.js";
import { drain } from "./drain.js";
import { collect, enqueue, enqueueCancel, type Queued, tidyOutcomes, withdraw } from "./outbox.js";
import { unreachable } from "./pull.js";

/** A holder that has not touched the lock for this long was killed or is paused. */
const STALE_LOCK = 4 * SECOND;
const POLL = 20;

/** Has an operation applied to the shared ledger, by this process or another of the clone. */
export async function submit(
  repo: Repository,
  request: Request,
  options: { timeout?: number } = {},
): Promise<Outcome> {
  const configured = settingsOf(repo);
  const settings = {
    ...configured,
    timeout: Math.min(configured.timeout, options.timeout ?? configured.timeout),
  };
  const until = performance.now() + settings.timeout;
  const queued = enqueue(repo, request, Date.now() + settings.timeout);
  const forget = onExit(() => giveUp(repo, queued));
  const notices: Notice[] = [];
  let outcome: Outcome | undefined;
  const isSettled = (): boolean => {
    outcome ??= collect(repo, queued);
    return outcome !== undefined;
  };
  try {
    while (!isSettled()) {
      if (performance.now() >= until) throw tooSlow(settings.timeout);
      await whenUnlocked(repo, async () => {
        if (!isSettled()) notices.push(...(await drain(repo, settings, { until, fetch: false })));
      });
    }
    if (!outcome || outcome.refused === "late") throw tooSlow(settings.timeout);
  } catch (error) {
    giveUp(repo, queued);
    throw error;
  } finally {
    forget();
  }
  if (outcome.error) throw new ClaimError(outcome.error.code, outcome.error.message, outcome.error.hint);
  return { ...outcome, notices: [...notices, ...(outcome.notices ?? [])] };
}

/** Fetches, repairs what was lost, and pushes whatever is queued. */
export async function flush(repo: Repository, options: { timeout?: number } = {}): Promise<Notice[]> {
  const settings = settingsOf(repo);
  const timeout = options.timeout ?? settings.timeout;
  const until = performance.now() + timeout;
  tidyOutcomes(repo);
  while (performance.now() < until) {
    const notices = await whenUnlocked(repo, () => drain(repo, settings, { until, fetch: true }));
    if (notices) return notices;
  }
  throw tooSlow(timeout);
}

/** Does the work under the clone's lock, or waits a moment if another process has it. */
async function whenUnlocked<T>(repo: Repository, work: () => Promise<T>): Promise<T | undefined> {
  mkdirSync(statePath(repo), { recursive: true });
  let unlock: () => Promise<void>;
  try {
    unlock = await lock(statePath(repo, "outbox"), {
      stale: STALE_LOCK,
      realpath: false,
      onCompromised() {},
    });
  } catch (error) {
    // The lock can also vanish under us, when its holder lets go or two waiters both find it stale.
    if (!["ELOCKED", "ENOENT"].includes(systemCode(error) ?? "")) throw error;
    return sleep(POLL, undefined);
  }
  try {
    return await work();
  } finally {
    await unlock().catch(() => undefined);
  }
}

/** A push that carried the operation may have landed unheard, so what it granted is taken back. */
function giveUp(repo: Repository, { file, operation }: Queued): void {
  withdraw(repo, file);
  enqueueCancel(repo, operation);
}

function tooSlow(timeout: number): ClaimError {
  return unreachable(`the ledger could not be written within ${spanOf(timeout)} (claim.timeout)`);
}
