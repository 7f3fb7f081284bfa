import type { Overview } from "../actions/board/results.js";
import type { Claim } from "../actions/results.js";
import type { Task } from "../actions/team/results.js";
import { isSame } from "../rules/kinship.js";
import { counted, listed, MINUTE, shown, spanOf } from "../text.js";

export type Standing = "in progress" | "ready" | "blocked" | "completed";

const NAMED_BLOCKERS = 3;
const ORDER: readonly Standing[] = ["in progress", "ready", "blocked", "completed"];

export function ago(time: string, now: number): string {
  return `${spanOf(now - Date.parse(time))} ago`;
}

export function scopeOf({ pattern, except }: Claim): string {
  return shown(pattern) + (except.length > 0 ? ` except ${listed(except)}` : "");
}

export function leftOf({ state, expiresAt }: Claim, now: number): string {
  const left = `${spanOf(Date.parse(expiresAt) - now)} left`;
  return state === "landing" ? `landing, ${left}` : left;
}

export function endsSoon({ expiresAt }: Claim, now: number): boolean {
  return Date.parse(expiresAt) - now < 10 * MINUTE;
}

export function ledgerAge({ syncedAt }: Overview, now: number): string {
  return syncedAt === null ? "ledger never fetched" : `ledger of ${ago(syncedAt, now)}`;
}

/** What an agent has in hand, such as `2 claims, on task 4`. */
export function workOf({ claims, tasks, waiters, runs, intents }: Overview, agent: string): string {
  const own = <T extends { owner: string | null }>(all: readonly T[]): T[] =>
    all.filter(({ owner }) => owner !== null && isSame(owner, agent));
  const held = own(claims).length;
  const doing = own(tasks).flatMap(({ id, state }) => (state === "in-progress" ? id : []));
  const work = [
    held > 0 && counted(held, "claim"),
    doing.length > 0 && `on task ${listed(doing)}`,
    own(waiters).length > 0 && "waiting",
    own(runs).length > 0 && "running a command",
    own(intents).length > 0 && "has an intent",
  ];
  return work.filter(Boolean).join(", ") || "holds nothing";
}

export function standingOf({ state, blockers }: Task): Standing {
  if (state !== "pending") return state === "completed" ? state : "in progress";
  return blockers.some(({ code }) => code !== "assigned") ? "blocked" : "ready";
}

/** Those that need attention first. */
export function byStanding(tasks: readonly Task[]): Task[] {
  return tasks.toSorted((a, b) => ORDER.indexOf(standingOf(a)) - ORDER.indexOf(standingOf(b)));
}

/** What a task waits for, or how its time stands. */
export function remarkOn({ blockers, plan, expiresAt, completedAt }: Task, now: number): string {
  if (completedAt) return ago(completedAt, now);
  if (!expiresAt) {
    const first = blockers.slice(0, NAMED_BLOCKERS).map(({ message }) => message);
    const more = blockers.length - first.length;
    return first.join("; ") + (more > 0 ? `; and ${more} more` : "");
  }
  const left = `${spanOf(Date.parse(expiresAt) - now)} left`;
  return plan && plan.state !== "approved" ? `plan ${plan.state}, ${left}` : left;
}
