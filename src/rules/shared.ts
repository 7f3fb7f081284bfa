import { isEmpty, overlap } from "../patterns/overlap.js";
import { literalPath, type Scope } from "../patterns/parse.js";
import { carve } from "./carve.js";
import { CLAIMS, type Collision } from "./claim.js";
import { meetings, wholly } from "./collisions.js";
import { tell } from "./notice.js";
import { POLICIES, patternsOf } from "./policy.js";
import { restriction } from "./restriction.js";
import type { Draft } from "./state.js";

/** Gives each broad scope the shared patterns as exceptions. `emptied` shows those that this leaves nothing of. */
export function apartFromShared(
  draft: Draft,
  asked: readonly Scope[],
): { scopes: Scope[]; emptied: Collision[] } {
  const policies = draft.all(POLICIES);
  const shared = patternsOf(policies, "shared");
  const emptied: Collision[] = [];
  const scopes = asked.map((scope) => {
    const met = shared.flatMap((pattern) => {
      const witness = isBroad(scope) && overlap(scope, wholly(pattern));
      return witness ? { path: witness.path, claim: restriction(policies, "shared", pattern) } : [];
    });
    const rest = { ...scope, except: [...scope.except, ...met.map(({ claim }) => claim.pattern)] };
    if (met[0] && isEmpty(rest)) emptied.push(met[0]);
    return rest;
  });
  return { scopes, emptied };
}

/** Takes the shared patterns out of the broad claims that were granted before they were shared. */
export function carveShared(draft: Draft, from: string): void {
  const shared = patternsOf(draft.all(POLICIES), "shared").map(wholly);
  for (const { claim, scopes } of meetings(draft.all(CLAIMS).filter(isBroad), shared)) {
    const patterns = carve(draft, claim, scopes);
    tell(draft, { to: claim.owner, from, code: "claim-shared", patterns, note: "" });
  }
}

function isBroad({ pattern }: Scope): boolean {
  return literalPath(pattern) === undefined;
}
