import { resolveRevision } from "../../git/refs.js";
import { ledgerRefOf, settingsOf } from "../../git/settings.js";
import type { Ledger } from "../../ledger/ledger.js";
import { ledgerAt, loadLedger } from "../../ledger/store.js";
import { submit } from "../../ledger/submit.js";
import type { Finding } from "../../setup/finding.js";
import { counted, listed, MINUTE, spanOf } from "../../text.js";
import type { Notice } from "../results.js";
import { actorOf, type Workspace } from "../workspace.js";

/** A claim of some minutes is the shortest that anyone relies on. */
const TOLERATED_SKEW = 2 * MINUTE;

export interface Health {
  readonly passed?: readonly string[];
  readonly findings?: readonly Finding[];
  readonly notices?: readonly Notice[];
}

/** Only a real push shows whether the host takes the ref. */
export async function writeHealth(workspace: Workspace): Promise<Health> {
  const { repo } = workspace;
  const { remote, ref } = settingsOf(repo);
  const { notices = [] } = await submit(repo, { kind: "probe", by: await actorOf(workspace) });
  const fact = remote ? `${remote.label} accepted a push to ${ref}` : "claims are stored in this clone";
  return { passed: [fact], notices };
}

export async function readHealth({ repo }: Workspace): Promise<Health> {
  const ledger = repo.bare
    ? await ledgerAt(repo, await resolveRevision(repo, ledgerRefOf(repo)))
    : await loadLedger(repo);
  const findings = [...skewIn(ledger), ...damageIn(ledger)];
  const sound = ledger.commit && findings.length === 0;
  return { findings, passed: sound ? ["the ledger is readable, and no clock in it is ahead of ours"] : [] };
}

/** A write in the past may just be old, so only one in the future proves anything. */
function skewIn({ meta }: Ledger): Finding[] {
  const ahead = Object.values(meta.clones).reduce((most, { at }) => Math.max(most, at - Date.now()), 0);
  if (ahead <= TOLERATED_SKEW) return [];
  const message = `another clone's clock is at least ${spanOf(ahead)} ahead of this one, so claims expire early there`;
  return [{ code: "clock-skew", message, fix: "turn on network time on every machine that makes claims" }];
}

function damageIn({ unreadable }: Ledger): Finding[] {
  if (unreadable.length === 0) return [];
  const message = `${counted(unreadable.length, "record")} in the ledger cannot be read: ${listed(unreadable)}`;
  const fix = 'upgrade git-claim; if that does not help, see "Mending by hand" in its docs/format.md';
  return [{ code: "unreadable-records", message, fix }];
}
