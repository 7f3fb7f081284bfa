import { setTimeout as sleep } from "node:timers/promises";
import type { Repository } from "../../git/repository.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { stampOf, storedLacks, storeLacks } from "../../local/lacks.js";
import { choiceOf, POLICIES } from "../../rules/policy.js";
import { WORK } from "../../rules/work.js";
import { lacksOf } from "./lacks.js";
import { scan } from "./scan.js";

/** A hook must have answered by this age, and a scan gets this much of that at most. */
const HOOK_TIME = 2200;
const SCAN_TIME = 1500;

/** Brings the worktree's list of lacks up to date, if anything that it depends on has changed. */
export async function listLacks(repo: Repository, snapshot: Snapshot): Promise<void> {
  if (repo.bare || choiceOf(snapshot.all(POLICIES), "stale-base") === "off") return;
  const records = snapshot.all(WORK);
  const stamp = stampOf(repo, JSON.stringify(records));
  if (JSON.stringify(storedLacks(repo, []).stamp) === JSON.stringify(stamp)) return;
  const everything = (): boolean => true;
  await scan(repo, everything)
    .then((found) => lacksOf(repo, found, records, everything))
    .catch(() => [])
    .then((lacks) => storeLacks(repo, stamp, lacks))
    .catch(() => undefined);
}

/** What takes too long is left to the background sync. Until then, hooks go by an empty list. */
export async function listLacksInHook(repo: Repository, snapshot: Snapshot): Promise<void> {
  const timeLeft = Math.max(0, Math.min(SCAN_TIME, HOOK_TIME - process.uptime() * 1000));
  const late = await Promise.race([listLacks(repo, snapshot), sleep(timeLeft, true, { ref: false })]);
  if (late) storeLacks(repo, { ...stampOf(repo, ""), rest: "unfinished" }, []);
}
