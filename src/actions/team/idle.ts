import type { Location } from "../../git/location.js";
import { enqueueLazy } from "../../ledger/outbox.js";
import { Snapshot } from "../../ledger/snapshot.js";
import type { Identity } from "../../local/identity.js";
import { isNewsTo } from "../../local/intents.js";
import { isSame, isWithin } from "../../rules/kinship.js";
import { TASKS } from "../../rules/tasks/task.js";

/**
 * Queues word to the creators of the agent's unfinished tasks that it has stopped working, once for each time
 * it took one. With `deep`, its subagents have stopped too. Returns whether there was any to give.
 */
export function reportIdle(location: Location, me: Identity, { deep }: { readonly deep: boolean }): boolean {
  const unfinished = (Snapshot.load(location)?.all(TASKS) ?? []).filter(
    ({ id, tenure, completedAt }) =>
      tenure &&
      !completedAt &&
      (deep ? isWithin : isSame)(tenure.owner, me.id) &&
      isNewsTo(location, tenure.owner, "idle", id, tenure.takenAt),
  );
  if (unfinished.length === 0) return false;
  enqueueLazy(location, { kind: "task-idle", tasks: unfinished.map(({ id }) => id), agent: me.id });
  return true;
}
