import { escapePath } from "../patterns/parse.js";
import { type ClaimRecord, type Collision, isLive } from "../rules/claim.js";
import { policyBehind } from "../rules/restriction.js";
import { shellWord, shown, spanOf } from "../text.js";
import type { Reading } from "./reading.js";
import { restrictionHints, restrictionMessage } from "./restrictions.js";
import type { Claim, Clearance, Notice, Refusal } from "./results.js";

export interface Findings {
  readonly agent: string | null;
  readonly conflicts: readonly Collision[];
  readonly notices?: readonly Notice[];
  /** The ways forward that suit the caller. They come before the general one. */
  readonly hints?: readonly string[];
}

/** A guard's answer, after it has judged `checked` paths by a reading. */
export function verdict(
  reading: Reading,
  findings: Findings & { readonly checked: number },
): Clearance | Refusal {
  const { agent, checked } = findings;
  const notices = [...reading.notices, ...(findings.notices ?? [])];
  if (findings.conflicts.length > 0) return refusalOf({ ...findings, notices });
  if (reading.refusing && checked > 0) {
    const message = "coordination unknown, and claim.offline is set to refuse";
    const hints = ["try again once the remote can be reached"];
    return { ok: false, reason: "offline", message, hints, conflicts: [], agent, notices };
  }
  const coordination = reading.unknown || reading.snapshot.unreadable.length > 0 ? "unknown" : "known";
  return { ok: true, checked, coordination, agent, notices, syncedAt: reading.syncedAt };
}

/** Another agent's claim is named first, because no command of the asker's own can lift it. */
export function refusalOf(findings: Findings): Refusal {
  const breaches = findings.conflicts.filter(({ claim }) => policyBehind(claim));
  const held = findings.conflicts.filter(({ claim }) => !policyBehind(claim));
  const refusal = heldRefusal({ ...findings, conflicts: held });
  const [first] = breaches;
  if (!first) return refusal;
  const conflicts = [...refusal.conflicts, ...breaches.map(({ path }) => ({ path, claim: null }))];
  const opening = restrictionHints(breaches);
  if (held.length > 0) return { ...refusal, conflicts, hints: [...refusal.hints, ...opening] };
  const reason = policyBehind(first.claim) ?? refusal.reason;
  return {
    ...refusal,
    reason,
    message: restrictionMessage(first),
    conflicts,
    hints: [...opening, ...refusal.hints],
  };
}

function heldRefusal({ agent, conflicts, notices = [], hints = [] }: Findings): Refusal {
  const [first] = conflicts;
  const others = new Set(conflicts.map(({ path }) => path)).size - 1;
  const more = others > 0 ? ` (and ${others} more ${others === 1 ? "path is" : "paths are"} held)` : "";
  const undecided = conflicts
    .filter(({ uncertain }) => uncertain)
    .map(({ claim }) => ({
      code: "overlap-undecided",
      message: `${shown(claim.pattern)} is too intricate to compare, so it counts as a conflict`,
    }));
  return {
    ok: false,
    reason: "held",
    message: first
      ? `${shown(first.path)} is held by ${shown(first.claim.owner)}${more}`
      : "the paths are held",
    hints: first ? [...hints, ...waysForward(first)] : hints,
    conflicts: conflicts.map(({ path, claim }) => ({ path, claim: claimOf(claim) })),
    agent,
    notices: [...notices, ...undecided],
  };
}

/** A claim as results show it. */
export function claimOf(record: ClaimRecord): Claim {
  const { id, pattern, except, owner, note, branch, machine, claimedAt, expiresAt } = record;
  const state = isLive(record, Date.now()) ? (record.landing ? "landing" : "live") : "expired";
  return { id, pattern, except, owner, note, branch, machine, claimedAt, expiresAt, state };
}

function waysForward({ path, claim }: Collision): string[] {
  const left = spanOf(Date.parse(claim.expiresAt) - Date.now());
  const word = shellWord(escapePath(path).replace(/^-/, "./-"));
  return [
    claim.landing
      ? "work elsewhere until the trunk has the holder's work; the claim ends once you have fetched that"
      : `work elsewhere until it is released or runs out in ${left}`,
    ...(word.length < 300 ? [`or ask for it, in the top folder:  git claim ask ${word}`] : []),
  ];
}
