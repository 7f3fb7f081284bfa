import { basename } from "node:path";
import { trackedFiles } from "../git/files.js";
import type { Repository } from "../git/repository.js";
import { readEvents } from "../ledger/history.js";
import { ledgerAt } from "../ledger/store.js";
import { CLAIMS } from "../rules/claim.js";
import { timestamp } from "../rules/state.js";
import { inOrder, TURNS } from "../rules/turn.js";
import { agentsOf } from "./board/agents.js";
import { contestsOf } from "./board/contested.js";
import { nextReading } from "./board/next-reading.js";
import { naturally } from "./board/order.js";
import type { BoardResult, Overview } from "./board/results.js";
import { timelineOf } from "./board/timeline.js";
import { treeOf } from "./board/tree.js";
import { consult } from "./consult.js";
import { sceneOf } from "./intents/announcing.js";
import { intentOf } from "./intents/intents.js";
import { turnOf } from "./list.js";
import { eventOf } from "./log.js";
import type { Reading } from "./reading.js";
import type { LogEvent } from "./results.js";
import { tasksIn } from "./team/task-list.js";
import { claimOf } from "./verdict.js";
import type { Workspace } from "./workspace.js";

const RECENT_EVENTS = 20;

/** The whole team after one fetch. It only looks: nothing is pushed, and no notice or message is used up. */
export async function board(workspace: Workspace): Promise<BoardResult> {
  const { repo, me } = workspace;
  const reading = await consult(repo, { fetch: true });
  const [events, files] = await Promise.all([eventsIn(repo, reading), trackedFiles(repo)]);
  const overview = overviewOf(workspace, reading, events);
  const claims = reading.snapshot.all(CLAIMS).map(claimOf);
  return {
    ...overview,
    tree: treeOf(files, overview.claims),
    timeline: timelineOf(events, { ...overview, claims }),
    contested: contestsOf(events, sceneOf(repo, me, repo.env, reading.snapshot).all),
  };
}

/** The overview, and then a fresh one every few seconds for as long as they are asked for. */
export async function* followBoard(workspace: Workspace): AsyncGenerator<Overview, never> {
  let reading = await consult(workspace.repo, { fetch: true });
  let events = await eventsIn(workspace.repo, reading);
  while (true) {
    yield overviewOf(workspace, reading, events);
    const { commit } = reading.snapshot;
    reading = await nextReading(workspace, reading);
    if (reading.snapshot.commit !== commit) events = await eventsIn(workspace.repo, reading);
  }
}

async function eventsIn(repo: Repository, { snapshot }: Reading): Promise<LogEvent[]> {
  return (await readEvents(repo, await ledgerAt(repo, snapshot.commit))).map(eventOf);
}

function overviewOf({ repo, me, root }: Workspace, reading: Reading, events: readonly LogEvent[]): Overview {
  const { snapshot, notices, syncedAt } = reading;
  const turns = inOrder(snapshot.all(TURNS));
  const work = {
    at: timestamp(Date.now()),
    claims: snapshot
      .all(CLAIMS)
      .map(claimOf)
      .filter(({ state }) => state !== "expired")
      .sort((a, b) => naturally(a.pattern, b.pattern)),
    waiters: turns.filter(({ running }) => !running).map(turnOf),
    runs: turns.filter(({ running }) => running).map(turnOf),
    intents: sceneOf(repo, me, repo.env, snapshot).all.map(intentOf),
    // As nobody's kin, so that the blockers read the same whoever looks.
    tasks: tasksIn(snapshot, { id: "", inherits: [] }),
  };
  return {
    ok: true,
    repository: basename(root),
    agents: agentsOf({ ...work, events }),
    ...work,
    events: events.slice(0, RECENT_EVENTS),
    agent: me.id,
    notices,
    syncedAt,
  };
}
