import { syncSoon } from "../../ledger/background.js";
import { waitingFiles } from "../../ledger/outbox.js";
import type { Snapshot } from "../../ledger/snapshot.js";
import { isRecent, readStatus } from "../../ledger/status.js";
import { CLAIMS, isLive } from "../../rules/claim.js";
import { admits } from "../../rules/kinship.js";
import { choiceOf, POLICIES } from "../../rules/policy.js";
import { listed, MINUTE, shown } from "../../text.js";
import { takeNotices } from "../inbox.js";
import { sceneOf } from "../intents/announcing.js";
import { crossingNotice, newCrossings, workNotice } from "../intents/crossings.js";
import type { Notice } from "../results.js";
import { mailNotices } from "../team/mail.js";
import type { Visit } from "./visit.js";

const LISTED_AT_START = 10;

/** What has happened that the agent has not heard of. Also sees that more news comes, and its own goes out. */
export async function tidings(
  { location, me, env }: Visit,
  snapshot: Snapshot | undefined,
): Promise<Notice[]> {
  const notices = snapshot
    ? [...takeNotices(location, me, snapshot), ...mailNotices(location, me, snapshot)]
    : [];
  if (snapshot && choiceOf(snapshot.all(POLICIES), "intents") !== "off") {
    const scene = sceneOf(location, me, env, snapshot);
    notices.push(
      ...newCrossings(scene, scene.mine?.paths ?? []).map((crossing) => crossingNotice(scene, crossing)),
    );
  }
  if (waitingFiles(location).length > 0 || !isRecent(readStatus(location)?.syncedAt, MINUTE))
    await syncSoon(location, env);
  return notices;
}

/** Who is working on what, for a session that has just started. */
export function whoIsWorking({ location, me, env }: Visit, snapshot: Snapshot): Notice[] {
  const scene = sceneOf(location, me, env, snapshot);
  const held = new Map<string, string[]>();
  for (const claim of snapshot
    .all(CLAIMS)
    .filter((claim) => isLive(claim, Date.now()) && !admits(claim.owner, me))) {
    if (!held.get(claim.owner)?.push(claim.pattern)) held.set(claim.owner, [claim.pattern]);
  }
  const holding = [...held].map(([owner, patterns]) => ({
    code: "held",
    message: `${shown(owner)} holds ${listed(patterns)}`,
  }));
  return [...scene.others.map((intent) => workNotice(scene, intent)), ...holding].slice(0, LISTED_AT_START);
}
