import type { Snapshot } from "../ledger/snapshot.js";
import { matches } from "../patterns/match.js";
import { escapePath } from "../patterns/parse.js";
import type { Collision } from "../rules/claim.js";
import { choiceOf, POLICIES, type PolicyRecord, patternsOf } from "../rules/policy.js";
import { policyBehind, type Restriction, restriction } from "../rules/restriction.js";
import { shellWord, shown } from "../text.js";

const HINTED_PATHS = 10;

// A commit asks about each of its paths, and would parse the policies for each.
const found = new WeakMap<Snapshot, PolicyRecord[]>();

export function policiesIn(snapshot: Snapshot): PolicyRecord[] {
  const policies = found.get(snapshot) ?? snapshot.all(POLICIES);
  found.set(snapshot, policies);
  return policies;
}

export function isExempt(snapshot: Snapshot, path: string): boolean {
  return patternsOf(policiesIn(snapshot), "exempt").some((pattern) => matches(pattern, path));
}

export function isRestricted(snapshot: Snapshot): boolean {
  const policies = policiesIn(snapshot);
  return patternsOf(policies, "shared").length > 0 || choiceOf(policies, "unclaimed") === "refuse";
}

/** What keeps an agent from writing a path that it does not hold, if anything does. */
export function restrictionOver(snapshot: Snapshot, path: string): Restriction | undefined {
  if (isExempt(snapshot, path)) return undefined;
  const policies = policiesIn(snapshot);
  const shared = patternsOf(policies, "shared").find((pattern) => matches(pattern, path));
  if (shared) return restriction(policies, "shared", shared);
  return choiceOf(policies, "unclaimed") === "refuse" ? restriction(policies, "unclaimed", "**") : undefined;
}

export function restrictionMessage({ path, claim }: Collision): string {
  if (policyBehind(claim) === "plan")
    return `${shown(path)} belongs to task ${shown(claim.note)}, which has no approved plan`;
  return policyBehind(claim) === "shared"
    ? `${shown(path)} is shared, and is written only in a run or under a claim of that very file`
    : `${shown(path)} is not claimed, and in this repository an agent writes only what it holds`;
}

/** The commands that open the restricted paths. */
export function restrictionHints(breaches: readonly Collision[]): string[] {
  const [shared, unclaimed] = ["shared", "unclaimed"].map((key) => {
    const paths = breaches.filter(({ claim }) => policyBehind(claim) === key).map(({ path }) => path);
    return [...new Set(paths)].slice(0, HINTED_PATHS).map(typed).join(" ");
  });
  const unplanned = breaches.find(({ claim }) => policyBehind(claim) === "plan")?.claim;
  return [
    unplanned?.id === "plan:submitted"
      ? "another agent has yet to review your plan; you will be told when it has"
      : unplanned &&
        `send a plan, and have another agent approve it:  git claim task plan ${shellWord(unplanned.note)} TEXT`,
    shared && `take a turn, in the top folder:  git claim run ${shared} -- COMMAND`,
    shared &&
      `or hold it briefly, and release it when you have committed:  git claim add ${shared} --ttl 10m`,
    unclaimed && `claim it or its folder, in the top folder, then try again:  git claim add ${unclaimed}`,
  ].flatMap((hint) => hint || []);
}

function typed(path: string): string {
  return shellWord(escapePath(path).replace(/^-/, "./-"));
}
