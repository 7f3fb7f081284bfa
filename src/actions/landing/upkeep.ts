import type { Repository } from "../../git/repository.js";
import { settingsOf } from "../../git/settings.js";
import { Snapshot } from "../../ledger/snapshot.js";
import { flush } from "../../ledger/submit.js";
import type { Notice } from "../results.js";
import { listLacks } from "./list-lacks.js";
import { noteWork } from "./note-work.js";
import { withoutLanded } from "./settle.js";

/** A flush that also tells the ledger what has landed and what has not, and renews the list of lacks. */
export async function flushWithWork(repo: Repository): Promise<Notice[]> {
  await noteWork(repo);
  const notices = await flush(repo);
  const snapshot = Snapshot.load(repo);
  if (!snapshot) return notices;
  const rest = await withoutLanded(repo, snapshot, { timeout: settingsOf(repo).timeout });
  if (rest !== snapshot) notices.push(...(await flush(repo)));
  await listLacks(repo, Snapshot.load(repo) ?? snapshot);
  return notices;
}
