import { overlap } from "../patterns/overlap.js";
import type { Scope } from "../patterns/parse.js";
import { PatternIndex } from "../patterns/prefix.js";
import type { ClaimRecord, Collision } from "./claim.js";

/** A claim, and those of some scopes that overlap it. */
export interface Meeting<S extends Scope = Scope> extends Collision {
  readonly scopes: S[];
}

/** Each of the claims that overlaps any of the scopes, with a path that shows it. */
export function meetings<S extends Scope>(
  claims: readonly ClaimRecord[],
  scopes: readonly S[],
): Meeting<S>[] {
  const index = new PatternIndex(claims, (claim) => claim.pattern);
  const met = new Map<ClaimRecord, Meeting<S>>();
  for (const scope of scopes) {
    for (const claim of index.mayOverlap(scope.pattern)) {
      const shared = overlap(claim, scope);
      if (!shared) continue;
      const meeting = met.get(claim) ?? { claim, path: shared.path, uncertain: !shared.certain, scopes: [] };
      meeting.scopes.push(scope);
      met.set(claim, meeting);
    }
  }
  return [...met.values()];
}

export function wholly(pattern: string): Scope {
  return { pattern, except: [] };
}

export function collisionOf({ path, claim, uncertain }: Meeting): Collision {
  return { path, claim, uncertain };
}
