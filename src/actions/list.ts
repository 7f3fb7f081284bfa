import { endedSessions } from "../local/sessions.js";
import { CLAIMS, isLive } from "../rules/claim.js";
import { meetings, wholly } from "../rules/collisions.js";
import { isSame } from "../rules/kinship.js";
import { isOwn } from "../rules/operation.js";
import { asClaims, inOrder, TURNS, type TurnRecord } from "../rules/turn.js";
import { consult } from "./consult.js";
import { takeNotices } from "./inbox.js";
import type { ListResult, Turn } from "./results.js";
import { readPatterns } from "./typed/paths.js";
import { claimOf } from "./verdict.js";
import type { Workspace } from "./workspace.js";

export interface ListOptions {
  /** Only the claims that overlap these. */
  readonly patterns?: readonly string[] | undefined;
  readonly mine?: boolean | undefined;
  /** Expired claims too. */
  readonly expired?: boolean | undefined;
  readonly fetch?: boolean | undefined;
  readonly shellExpanded?: boolean | undefined;
}

export async function list(workspace: Workspace, options: ListOptions = {}): Promise<ListResult> {
  const { repo, me } = workspace;
  const { mine, expired, fetch = true, shellExpanded = false } = options;
  const { patterns } = readPatterns(workspace, options.patterns ?? [], { shellExpanded });
  const { snapshot, notices, syncedAt } = await consult(repo, { fetch });
  const asker = { ...me, inherits: endedSessions(repo, me) };
  const wanted = snapshot
    .all(CLAIMS)
    .filter((claim) => (expired || isLive(claim, Date.now())) && (!mine || isOwn(claim, asker)));
  const claims =
    patterns.length > 0 ? meetings(wanted, patterns.map(wholly)).map(({ claim }) => claim) : wanted;
  const turns = inOrder(snapshot.all(TURNS))
    .filter(({ owner }) => !mine || isSame(owner, me.id))
    .filter(
      (turn) =>
        patterns.length === 0 || meetings(asClaims(turn, Date.now()), patterns.map(wholly)).length > 0,
    );
  return {
    ok: true,
    claims: claims.sort((a, b) => (a.pattern < b.pattern ? -1 : Number(a.pattern > b.pattern))).map(claimOf),
    waiters: turns.filter(({ running }) => !running).map(turnOf),
    runs: turns.filter(({ running }) => running).map(turnOf),
    agent: me.id,
    notices: [...notices, ...takeNotices(repo, me, snapshot)],
    syncedAt,
  };
}

export function turnOf({ id, owner, scopes, note, machine, since }: TurnRecord): Turn {
  return { id, owner, patterns: scopes.map(({ pattern }) => pattern), note, machine, since };
}
