import { crc32 } from "node:zlib";
import type { Location } from "../git/location.js";
import type { Environment } from "../git/run.js";
import { syncSoon } from "../ledger/background.js";
import { enqueueLazy, waitingFiles } from "../ledger/outbox.js";
import type { Snapshot } from "../ledger/snapshot.js";
import { machineName, removedCheckouts } from "../local/checkout.js";
import type { Identity } from "../local/identity.js";
import { endedSessions, localHolder } from "../local/sessions.js";
import { covers } from "../patterns/match.js";
import { prefixesOf } from "../patterns/prefix.js";
import { CLAIMS, type ClaimRecord, type Collision, isLive, isPastHalfLife } from "../rules/claim.js";
import { admits } from "../rules/kinship.js";
import { isExempt, restrictionOver } from "./restrictions.js";
import { awaitingPlan } from "./team/unapproved.js";
import { outsideOwnRuns } from "./turns/leased.js";

export interface Judgement {
  /** Each path with each live claim that shuts the asker out of it. */
  readonly conflicts: Collision[];
  /** Each of the other paths that a policy, or a task with no approved plan, keeps the asker out of. */
  readonly breaches: Collision[];
  /** The claims over those paths that let the asker in, expired ones too. */
  readonly own: ClaimRecord[];
}

/** The claims that cover a path, live or expired. None has a say over an exempt path. */
export function claimsOver(snapshot: Snapshot, path: string): ClaimRecord[] {
  if (isExempt(snapshot, path)) return [];
  return prefixesOf(path)
    .flatMap((prefix) => snapshot.find(CLAIMS, prefix))
    .filter((claim) => covers(claim, path));
}

/** May this agent write these paths? With `writing`, it is about to, and adopts what ended sessions left. */
export function judge(
  location: Location,
  me: Identity,
  snapshot: Snapshot,
  paths: Iterable<string>,
  { writing = true } = {},
): Judgement {
  const now = Date.now();
  const standings = new Map<string, ReturnType<typeof standing>>();
  const own = new Map<string, ClaimRecord>();
  const conflicts: Collision[] = [];
  const unheld = new Set(paths);
  const asked = [...unheld];
  for (const path of asked) {
    for (const claim of claimsOver(snapshot, path)) {
      const { holder, open } = standings.get(claim.id) ?? standing(location, me, claim, writing);
      standings.set(claim.id, { holder, open });
      if (open) unheld.delete(path);
      if (open) own.set(claim.id, claim);
      else if (isLive(claim, now)) conflicts.push({ path, claim: { ...claim, owner: holder } });
    }
  }
  // The next sync releases the claims of a removed worktree; they need not stop anyone here until then.
  const removed = removedCheckouts(
    location,
    conflicts.map(({ claim }) => claim),
  );
  const held = conflicts.filter(({ claim }) => claim.landing || !removed.includes(claim.checkout ?? ""));
  for (const { path } of held) unheld.delete(path);
  return {
    conflicts: held,
    breaches: [
      ...outsideOwnRuns(me, snapshot, breachesAt(snapshot, [...unheld])),
      ...awaitingPlan(snapshot, me, [...own.values()], asked),
    ],
    own: [...own.values()],
  };
}

/** Those of some paths, none of them held, that a policy restricts. */
export function breachesAt(snapshot: Snapshot, paths: readonly string[]): Collision[] {
  return paths.flatMap((path) => {
    const claim = restrictionOver(snapshot, path);
    return claim ? { path, claim } : [];
  });
}

/**
 * After work in the agent's own claims: queues their renewal, adoption and move to `branch` where due,
 * and sees that the outbox gets pushed. Returns whether anything was due.
 */
export async function keepUp(
  location: Location,
  me: Identity,
  env: Environment,
  {
    own,
    branch = null,
    background = true,
  }: { own: readonly ClaimRecord[]; branch?: string | null; background?: boolean },
): Promise<boolean> {
  const isDue = (claim: ClaimRecord): boolean =>
    isPastHalfLife(claim, Date.now()) ||
    (branch !== null && claim.branch !== branch) ||
    !admits(claim.owner, me);
  const claims = own.filter((claim) => !claim.landing && isDue(claim)).map((claim) => claim.id);
  if (claims.length > 0) {
    const inherits = endedSessions(location, me);
    const by = { id: me.id, alias: me.alias, inherits, machine: machineName(env), email: "", branch };
    const topic = `touch${crc32(JSON.stringify([me.id, branch, claims]))}`;
    enqueueLazy(location, { kind: "touch", by, claims }, { topic });
  }
  if (background && waitingFiles(location).length > 0) await syncSoon(location, env);
  return claims.length > 0;
}

function standing(
  location: Location,
  me: Identity,
  claim: ClaimRecord,
  writing: boolean,
): { holder: string; open: boolean } {
  const { holder, ended } = localHolder(location, me, claim, writing);
  return { holder, open: ended || admits(holder, me) };
}
