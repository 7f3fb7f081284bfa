import type { Scope } from "../../patterns/parse.js";
import { listed, shown } from "../../text.js";
import { carve } from "../carve.js";
import { CLAIMS, type ClaimRecord, isLive } from "../claim.js";
import { collisionOf, type Meeting, meetings, wholly } from "../collisions.js";
import { type Notice, tell } from "../notice.js";
import { type Actor, isOwn, type Outcome } from "../operation.js";
import type { Draft } from "../state.js";
import { rememberWork, type Unlanded } from "../work.js";
import { dropAnswered } from "./ask.js";

export interface Release {
  readonly kind: "release";
  readonly by: Actor;
  /** None means all of the actor's own. */
  readonly patterns: readonly string[];
  /** With no patterns: just the claims with these ids. */
  readonly only?: readonly string[] | undefined;
  readonly note: string;
  readonly force?: boolean | undefined;
  readonly found?: readonly Unlanded[] | undefined;
}

export function release(draft: Draft, request: Release): Outcome {
  const { by, patterns, force } = request;
  const { scopes, met } = selected(draft, request);
  const staying =
    patterns.length > 0 ? [] : met.filter(({ claim }) => claim.landing && isLive(claim, draft.now));
  if (staying.length > 0 && staying.length === met.length)
    return { claims: [], notices: [stillLanding(staying)] };
  const going = met.filter((one) => !staying.includes(one) && (force || isOwn(one.claim, by)));
  const blocking = met.filter(({ claim }) => isLive(claim, draft.now));
  if (going.length === 0 && blocking.length > 0)
    return { refused: "held", collisions: blocking.map(collisionOf) };

  const parts = going.flatMap(({ claim, scopes }) =>
    carve(draft, claim, scopes).map((pattern) => (pattern === claim.pattern ? claim : { ...claim, pattern })),
  );
  record(draft, parts, request);
  for (const part of parts.filter((one) => isOwn(one, by) && !one.landing)) {
    const id = draft.get(CLAIMS, part.id) ? draft.newId() : part.id;
    rememberWork(draft, part, foundFor(part, by, request.found ?? []), id);
  }
  const notices: Notice[] = going
    .filter(({ claim }) => draft.get(CLAIMS, claim.id))
    .map(({ claim }) => ({ code: "carved", message: `the rest of ${shown(claim.pattern)} is still held` }));
  const found = new Set(going.flatMap((meeting) => meeting.scopes));
  const missed = scopes.filter((scope) => !found.has(scope)).map((scope) => scope.pattern);
  if (missed.length > 0 || going.length === 0) notices.push(notHeld(by, missed));
  if (staying.length > 0) notices.push(stillLanding(staying));
  return { claims: parts.map((part) => ({ ...part, landing: undefined })), notices };
}

/** The claims that the patterns overlap, or without patterns all of the actor's own. */
export function selected(
  draft: Draft,
  { by, patterns, only }: Pick<Release, "by" | "patterns" | "only">,
): { scopes: Scope[]; met: Meeting[] } {
  // A name that was claimed while absent is stored as a folder, and may since have become a file.
  const held = new Set(draft.all(CLAIMS).map((claim) => claim.pattern));
  const scopes = patterns.map((pattern) => wholly(held.has(`${pattern}/**`) ? `${pattern}/**` : pattern));
  const met: Meeting[] =
    patterns.length > 0
      ? meetings(draft.all(CLAIMS), scopes)
      : draft
          .all(CLAIMS)
          .filter((claim) => isOwn(claim, by) && (!only || only.includes(claim.id)))
          .map((claim) => ({ claim, path: claim.pattern, scopes: [wholly(claim.pattern)] }));
  return { scopes, met };
}

/** Where a claim's work may be: on the checked-out branch, or else on the claim's own. */
export function foundFor(claim: ClaimRecord, by: Actor, found: readonly Unlanded[]): Unlanded[] {
  return [by.branch, claim.branch].flatMap((name) => found.filter(({ branch }) => branch === name));
}

function stillLanding(staying: readonly Meeting[]): Notice {
  const patterns = listed(staying.map(({ claim }) => claim.pattern));
  return {
    code: "still-landing",
    message: `kept until the work lands: ${patterns}; name it to release it now`,
  };
}

export function notHeld(by: Actor, patterns: readonly string[]): Notice {
  const where = patterns.length > 0 ? ` in ${listed(patterns)}` : "";
  return { code: "not-held", message: `${shown(by.id)} holds nothing${where}` };
}

function record(draft: Draft, parts: readonly ClaimRecord[], { by, note }: Release): void {
  for (const owner of new Set(parts.map((part) => part.owner))) {
    const theirs = parts.filter((part) => part.owner === owner);
    const patterns = theirs.map((part) => part.pattern);
    const own = theirs.every((part) => isOwn(part, by));
    draft.log({ agent: by.id, action: "released", patterns, note, other: own ? undefined : owner });
    dropAnswered(draft, owner, patterns);
    if (!own) tell(draft, { to: owner, from: by.id, code: "claim-released", patterns, note });
  }
}
