import type { Location } from "../../git/location.js";
import type { Environment } from "../../git/run.js";
import { committedVersions } from "../../git/versions.js";
import { type Suspect, suspectOf } from "./blame.js";
import { type NotedCall, notedCalls } from "./calls.js";
import { isEmpty, joined, linesOf, type Marks, missing, NO_MARKS } from "./lines.js";
import { REACH } from "./reach.js";
import { type Kept, keep, readKept } from "./store.js";
import { needsLook, type Watch } from "./watches.js";
import { contentOf, stampOf } from "./worktree.js";

export interface Beat {
  readonly location: Location;
  readonly env: Environment;
}

/** Looks at each watched file that has changed, and notes the writes that it has lost or got back. */
export function patrol(beat: Beat, watches: readonly Watch[], ended?: NotedCall): void {
  const { location } = beat;
  const changed = watches.filter((watch) => needsLook(location, watch));
  const calls = changed.length > 0 ? notedCalls(location) : [];
  for (const watch of changed) {
    // Stamped before it is read, so that a change in between gets another look.
    watch.stamp = stampOf(location, watch.path);
    const [content, kept] = [contentOf(location, watch.path), readKept(location, watch)];
    if (!content || !kept) continue;
    const seen = linesOf(content);
    const suspect = suspectOf(location, watch, calls, ended);
    const next = { ...kept, seen, lost: stillLost(kept, seen) };
    if (!next.lost) watch.loss = undefined;
    if (suspect?.call.writer !== watch.writer) {
      const gone = uncommitted(beat, watch, missing(kept.marks, kept.seen, seen), kept.seen);
      if (!isEmpty(gone)) next.lost = noteLoss(watch, next, gone, suspect);
    } else if (watch.stamp !== "absent" && !next.lost) next.written = content.toString("base64");
    Object.assign(watch, keep(location, next));
  }
}

function stillLost({ lost }: Kept, lines: string[]): Kept["lost"] {
  if (!lost) return undefined;
  const marks = missing(lost.marks, linesOf(Buffer.from(lost.version ?? "", "base64")), lines);
  return isEmpty(marks) ? undefined : lost;
}

function uncommitted({ location, env }: Beat, watch: Watch, gone: Marks, held: string[]): Marks {
  if (isEmpty(gone)) return gone;
  return committedVersions(location, env, watch).reduce(
    (marks, version) => (isEmpty(marks) ? marks : missing(marks, held, linesOf(version))),
    gone,
  );
}

function noteLoss(watch: Watch, { written, lost }: Kept, gone: Marks, suspect?: Suspect): Kept["lost"] {
  const certain = suspect !== undefined && suspect.reach > REACH.possible;
  // The time of a deletion is too rough to name someone who merely ran a command.
  const by = suspect && (certain || watch.stamp !== "absent") ? suspect.call.agent : null;
  watch.loss = { writtenAt: watch.at, by, certain };
  return { marks: joined([lost?.version === written ? lost.marks : NO_MARKS, gone]), version: written };
}
