import { existsSync } from "node:fs";
import type { Location } from "../git/location.js";
import { enqueueLazy } from "../ledger/outbox.js";
import type { Snapshot } from "../ledger/snapshot.js";
import { createJson, removeOlder, statePath } from "../local/files.js";
import type { Identity } from "../local/identity.js";
import { fold } from "../patterns/fold.js";
import { NOTICES, worded } from "../rules/notice.js";
import { DAY } from "../text.js";
import type { Notice } from "./results.js";

const AT_A_TIME = 8;

/** The notices that the ledger holds for this agent, oldest first. Each is handed out once. */
export function takeNotices(location: Location, me: Identity, snapshot: Snapshot): Notice[] {
  const mark = (id: string): string => statePath(location, "delivered", id);
  const taken = snapshot
    .find(NOTICES, fold(me.id))
    .filter(({ id }) => !existsSync(mark(id)))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .slice(0, AT_A_TIME)
    .filter(({ id }) => createJson(mark(id), {}));
  if (taken.length === 0) return [];
  enqueueLazy(location, { kind: "mark-read", notices: taken.map(({ id }) => id) }, { life: DAY });
  removeOlder(statePath(location, "delivered"), 8 * DAY);
  return taken.map(worded);
}
