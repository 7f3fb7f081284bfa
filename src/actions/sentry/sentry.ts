import { asClaimError } from "../../errors.js";
import { type Call, closeCall, openCall, readCall } from "../../local/sentry/calls.js";
import { printOf } from "../../local/sentry/lines.js";
import { REACH, reachOf } from "../../local/sentry/reach.js";
import { needsLook, readWatches, type Watch, writerOf } from "../../local/sentry/watches.js";
import { shown } from "../../text.js";
import type { Visit } from "../agent-hook/visit.js";
import type { Notice } from "../results.js";

/** Before a tool runs: tells the agent of its lost writes, each once. While no watched file changes, this only stats them. */
export function sentryBefore(visit: Visit): Promise<Notice[]> {
  return harmlessly(async () => {
    const notices = await tell(visit, { beginning: true });
    const call = callOf(visit);
    if (call) openCall(visit.location, call);
    return notices;
  });
}

/** After a tool ran: records what it wrote. It too tells of lost writes, so its notices must reach the agent. */
export function sentryAfter(visit: Visit): Promise<Notice[]> {
  return harmlessly(async () => {
    const { location } = visit;
    const call = callOf(visit);
    if (call && (call.paths.length > 0 || readWatches(location).some((watch) => needsLook(location, watch))))
      await (await import("../../local/sentry/record.js")).recordCall(visit, call);
    else if (call) closeCall(location, call, readCall(location, call.key)?.at ?? Date.now());
    return tell(visit, { beginning: false });
  });
}

/** A fault of the sentry's must not cost the guard its verdict. */
export async function harmlessly(look: () => Promise<Notice[]>): Promise<Notice[]> {
  try {
    return await look();
  } catch (error) {
    const message = `lost writes may go unnoticed: ${shown(asClaimError(error).message, 400)}`;
    return [{ code: "sentry-failed", message }];
  }
}

async function tell(visit: Visit, { beginning }: { beginning: boolean }): Promise<Notice[]> {
  const { location, me } = visit;
  const { writer } = writerOf(me);
  const isDue = ({ loss, ...watch }: Watch): boolean =>
    watch.writer === writer && loss !== undefined && !(beginning ? loss.heard : loss.told);
  if (!readWatches(location).some((watch) => isDue(watch) || needsLook(location, watch))) return [];
  const { lossNotices, patrolled } = await import("./losses.js");
  return patrolled(visit, (watches) => {
    const due = watches.filter(isDue);
    const news = due.filter(({ loss }) => !loss?.told);
    for (const { loss } of due) if (loss) Object.assign(loss, loss.told ? { heard: true } : { told: true });
    return lossNotices(news, me);
  });
}

function callOf({ location: { root }, me, paths, command }: Visit): Call | undefined {
  const reach = reachOf(command);
  if (reach === REACH.none && paths.length === 0) return undefined;
  // Not the paths of a command: its globs may stand for other files once it has run.
  const parts = [`${root}\0${me.id}`, command ?? paths.join("\0")];
  const key = parts.map((part) => (printOf(part) >>> 0).toString(36)).join("-");
  return { ...writerOf(me), key, root, paths, reach };
}
