import type { Answer, ClientEvent } from "../../clients/event.js";
import { syncNow, syncSoon } from "../../ledger/background.js";
import { Snapshot } from "../../ledger/snapshot.js";
import { tidyIntents } from "../../local/intents.js";
import { park, unpark } from "../../local/parked.js";
import { endSession, startSession } from "../../local/sessions.js";
import { retract } from "../intents/announcing.js";
import { noticeBlock, refusalLines } from "../report.js";
import type { Notice, Refusal } from "../results.js";
import { sentryAfter, sentryBefore } from "../sentry/sentry.js";
import { reportIdle } from "../team/idle.js";
import { glance } from "./glance.js";
import { guardEdit } from "./guard-edit.js";
import { tidings, whoIsWorking } from "./tidings.js";
import { type HookOptions, type Visit, visitsOf } from "./visit.js";

const NOTICES_A_BLOCK = 8;
/** Claude Code cuts a hook's output at 10,000 characters, and a refusal needs room too. */
const BLOCK_LENGTH = 6000;

interface Heard {
  readonly notices: readonly Notice[];
  readonly refusal?: Refusal;
  /** Comes before the notices, and does not count towards their limit. */
  readonly preface?: readonly Notice[];
}

/** The one decision behind every client's hook. */
export async function answerEvent(event: ClientEvent, options: HookOptions): Promise<Answer> {
  const said: Notice[] = [];
  for (const visit of await visitsOf(event, options)) {
    const { location, me } = visit;
    const { notices, refusal, preface = [] } = await HANDLERS[event.kind](visit, event);
    if (event.kind === "session-end") continue;
    // A lasting warning may have been parked before, but two messages may well say the same.
    const parked = unpark(location, me.id).filter(
      (old) => old.code === "message" || !notices.some((notice) => notice.message === old.message),
    );
    const all = refusal ? [...notices, ...parked] : [...parked, ...notices];
    const room = event.deaf && !refusal ? 0 : roomAfter(said, all);
    said.push(...preface, ...all.slice(0, room));
    park(location, me.id, all.slice(room));
    if (refusal) return { denial: [...refusalLines(refusal), ...noticeBlock(said, true)].join("\n") };
  }
  return { context: noticeBlock(said, false).join("\n") };
}

/** How many of the notices still fit into the block. The first always does. */
function roomAfter(said: readonly Notice[], notices: readonly Notice[]): number {
  let length = 0;
  const fitting = [...said, ...notices].slice(0, NOTICES_A_BLOCK).filter(({ message }, index) => {
    length += message.length;
    return index === 0 || length <= BLOCK_LENGTH;
  });
  return Math.max(0, fitting.length - said.length);
}

const HANDLERS: Record<ClientEvent["kind"], (visit: Visit, event: ClientEvent) => Promise<Heard>> = {
  async "before-tool"(visit, event) {
    const { location, paths, discarded } = visit;
    const guarded = paths.length + discarded.length > 0 ? await guardEdit(visit) : undefined;
    const news = await tidings(visit, guarded?.snapshot ?? Snapshot.load(location));
    const notices = [...(guarded?.result.notices ?? []), ...news];
    if (guarded && !guarded.result.ok) return { refusal: guarded.result, notices };
    if (event.command || event.mcp) await (await import("../callers.js")).noteCaller(location, event);
    return { notices: [...(await sentryBefore(visit)), ...notices] };
  },

  async "after-tool"(visit, event) {
    if (event.command || event.mcp) await (await import("../callers.js")).forgetCaller(visit.location, event);
    return {
      notices: [...(await sentryAfter(visit)), ...(await tidings(visit, Snapshot.load(visit.location)))],
    };
  },

  async "session-start"(visit) {
    const { location, me, env } = visit;
    if (me.session) startSession(location, me.session);
    tidyIntents(location);
    const { snapshot, notices } = await glance(location, env);
    return {
      preface: whoIsWorking(visit, snapshot),
      notices: [...notices, ...(await tidings(visit, snapshot))],
    };
  },

  async "session-end"({ location, me, env }) {
    if (me.session && !me.session.subagent) endSession(location, me.session);
    const retracted = retract(location, me, env, true);
    // Someone waits for this word, and there may be no later hook to push it.
    if (reportIdle(location, me, { deep: true })) await syncNow(location, env);
    else if (retracted.length > 0) await syncSoon(location, env);
    return { notices: [] };
  },
};
