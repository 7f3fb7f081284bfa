import { readDuration } from "../duration.js";
import { ClaimError } from "../errors.js";
import { submit } from "../ledger/submit.js";
import type { Request } from "../rules/apply.js";
import type { Collision } from "../rules/claim.js";
import { LIMITS } from "../rules/limits.js";
import type { Outcome } from "../rules/operation.js";
import { shown, spanOf } from "../text.js";
import { consult } from "./consult.js";
import { takeNotices } from "./inbox.js";
import type { ClaimsResult, Notice, Refusal } from "./results.js";
import { pastStalled } from "./turns/stalled.js";
import { queueRefusal } from "./turns/wording.js";
import { claimOf, refusalOf } from "./verdict.js";
import type { Workspace } from "./workspace.js";

export interface ChangeOptions {
  readonly notices?: readonly Notice[];
  /** Swaps the paths that show a refusal for better ones. */
  readonly illustrate?: (collisions: readonly Collision[]) => Promise<readonly Collision[]>;
}

/** Has the ledger apply a request, and shapes the outcome as a result. */
export async function change(
  workspace: Workspace,
  request: Request,
  options?: ChangeOptions,
): Promise<ClaimsResult | Refusal> {
  const { repo } = workspace;
  const ask = (): Promise<Outcome> => submit(repo, request);
  const outcome = await ask();
  return resultOf(
    workspace,
    "by" in request ? await pastStalled(repo, request.by, outcome, ask) : outcome,
    options,
  );
}

/** As `change`, for a request about the actor's own claims, which only a claim of another agent can refuse. */
export async function changeOwn(
  workspace: Workspace,
  request: Request & { readonly kind: "release" | "release-when-landed" | "renew" },
  options?: ChangeOptions,
): Promise<ClaimsResult | Refusal> {
  const result = await change(workspace, request, options);
  if (result.ok || result.reason !== "held") return result;
  const verb = request.kind === "renew" ? "renew" : "release";
  const mine = `you are ${shown(workspace.me.id)}, and can ${verb} only your own claims:  git claim list --mine`;
  return { ...result, hints: [mine] };
}

export async function resultOf(
  { repo, me }: Workspace,
  outcome: Outcome,
  { notices: earlier = [], illustrate }: ChangeOptions = {},
): Promise<ClaimsResult | Refusal> {
  const { snapshot, syncedAt, notices: warnings } = await consult(repo, { fetch: false });
  const notices = [...earlier, ...warnings, ...takeNotices(repo, me, snapshot), ...(outcome.notices ?? [])];
  if (!outcome.refused)
    return { ok: true, claims: (outcome.claims ?? []).map(claimOf), agent: me.id, notices, syncedAt };
  const collisions = outcome.collisions ?? [];
  const conflicts = (await illustrate?.(collisions)) ?? collisions;
  return queueRefusal(refusalOf({ agent: me.id, conflicts, notices }), outcome.refused, conflicts);
}

export function readTtl(typed: string | undefined): number | undefined {
  return typed === undefined ? undefined : checkTtl(readDuration(typed, "--ttl"), "--ttl");
}

export function checkTtl(ttl: number, option: string): number {
  if (ttl >= LIMITS.shortestTtl && ttl <= LIMITS.longestTtl) return ttl;
  const message = `${option} is ${spanOf(ttl)}, and a claim lasts from 1s to 7d`;
  throw new ClaimError("bad-duration", message, "choose a span in between; a claim can be renewed");
}

export function readNote(typed = ""): string {
  return typed.trim() ? readText(typed, "note", LIMITS.noteLength) : "";
}

export function readText(typed: string, what: string, limit: number): string {
  const text = typed.trim();
  if (!text) throw new ClaimError("bad-usage", `the ${what} is empty`, "put its text in quotes");
  if (text.length <= limit) return text;
  const message = `the ${what} has ${text.length} characters, and the limit is ${limit}`;
  throw new ClaimError("limit", message, "shorten it, or name a file that has the rest");
}
