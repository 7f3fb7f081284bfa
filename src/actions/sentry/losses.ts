import type { Identity } from "../../local/identity.js";
import { type Beat, patrol } from "../../local/sentry/patrol.js";
import { changeWatches } from "../../local/sentry/store.js";
import { needsLook, readWatches, type Watch, writerOf } from "../../local/sentry/watches.js";
import { isWithin } from "../../rules/kinship.js";
import { shellWord, shown, spanOf } from "../../text.js";
import type { Notice } from "../results.js";
import type { Workspace } from "../workspace.js";

const MOST_NOTICES = 5;

/** Brings the watches up to date, then lets `use` read and change them. */
export function patrolled<T>(beat: Beat, use: (watches: Watch[]) => T): Promise<T> {
  return changeWatches(beat.location, (watches) => {
    patrol(beat, watches);
    return use(watches);
  });
}

/** The watches that the asker may see, up to date. Nothing is written unless a file has changed. */
export async function visibleWatches({ repo, me }: Workspace): Promise<Watch[]> {
  const stored = readWatches(repo);
  const isStale = stored.some((watch) => needsLook(repo, watch));
  const watches = isStale ? await patrolled({ location: repo, env: repo.env }, (all) => all) : stored;
  return watches.filter((watch) => maySee(me, watch));
}

/** An agent sees its own writes and its subagents'. The person at the checkout sees everyone's. */
export function maySee(me: Identity, watch: Watch): boolean {
  const { writer } = writerOf(me);
  return writer === "" || isWithin(watch.writer, writer);
}

export function isLost({ loss }: Watch): boolean {
  return loss !== undefined && !loss.settled;
}

export function lossNotices(lost: readonly Watch[], me: Identity): Notice[] {
  const more = lost.length - MOST_NOTICES;
  return [
    ...lost.slice(0, MOST_NOTICES).map((watch) => `${lossFact(watch, me)}; ${recovery(watch.path)}`),
    ...(more > 0 ? [`and ${more} more lost writes; list them:  git claim verify`] : []),
  ].map((message) => ({ code: "lost-write", message }));
}

export function lossFact({ path, agent, writer, loss }: Watch, me: Identity): string {
  const whose = writer === writerOf(me).writer ? "your write" : `the write by ${shown(agent)}`;
  const age = spanOf(Date.now() - (loss?.writtenAt ?? 0));
  const by = loss?.by && shown(loss.by);
  const known = loss?.certain ? `${by} changed it` : `it changed while ${by} ran a command`;
  return `${shown(path)} no longer holds ${whose} of ${age} ago: ${by ? known : "who changed it is not known"}`;
}

export function recovery(path: string): string {
  const word = shellWord(path.startsWith("-") ? `./${path}` : path);
  return `print the lost version from the checkout's root:  git claim recover ${word}`;
}
