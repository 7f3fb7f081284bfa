import { asClaimError, ClaimError } from "../../errors.js";
import { flush } from "../../ledger/submit.js";
import { INTENT_LIFE, type Intent } from "../../rules/intent.js";
import { timestamp } from "../../rules/state.js";
import { SECOND, shown } from "../../text.js";
import { readNote } from "../change.js";
import { consult } from "../consult.js";
import { takeNotices } from "../inbox.js";
import { judge } from "../judge.js";
import type { Reading } from "../reading.js";
import { isExempt } from "../restrictions.js";
import type { IntentsResult, Notice } from "../results.js";
import { readPath } from "../typed/paths.js";
import type { Workspace } from "../workspace.js";
import { announce, retract, type Scene, sceneOf } from "./announcing.js";
import { crossingNotice, crossings } from "./crossings.js";

/** Intents only advise, so nobody is kept waiting long for one. */
const PATIENCE = 5 * SECOND;

/** Announces a task and its files by hand, and tells of anyone else who has announced them. */
export async function startIntent(
  workspace: Workspace,
  options: { readonly note?: string | undefined; readonly paths?: readonly string[] | undefined } = {},
): Promise<IntentsResult> {
  const paths = readPaths(workspace, options.paths ?? []);
  const note = readNote(options.note);
  const before = await survey(workspace, false);
  const guarded = paths.filter((path) => !isExempt(before.reading.snapshot, path));
  const intent = announce(before.scene, guarded, note);
  const trouble = await publish(workspace);
  const { scene, reading } = await survey(workspace, false);
  const overlaps = crossings(scene, intent.paths).map((crossing) => crossingNotice(scene, crossing));
  return resultOf(workspace, [intent], [...trouble, ...overlaps, ...heldNotices(scene, reading, paths)]);
}

/** The intents of others that name any of the paths. */
export async function checkIntent(
  workspace: Workspace,
  options: { readonly paths: readonly string[] },
): Promise<IntentsResult> {
  const paths = readPaths(workspace, options.paths);
  const { scene, reading } = await survey(workspace, true);
  const intents = crossings(scene, paths).map(({ intent, paths }) => ({ ...intent, paths }));
  const news = takeNotices(workspace.repo, workspace.me, reading.snapshot);
  return resultOf(workspace, intents, [...reading.notices, ...heldNotices(scene, reading, paths), ...news]);
}

export async function endIntent(workspace: Workspace): Promise<IntentsResult> {
  const { repo, me } = workspace;
  const ended = retract(repo, me, repo.env, false);
  return resultOf(workspace, ended, ended.length > 0 ? await publish(workspace) : []);
}

/** Everyone's intents, the most recent first, by the last known ledger. */
export async function listIntents(workspace: Workspace): Promise<IntentsResult> {
  return resultOf(workspace, (await survey(workspace, false)).scene.all, []);
}

async function survey({ repo, me }: Workspace, fetch: boolean): Promise<{ scene: Scene; reading: Reading }> {
  const reading = await consult(repo, { fetch, timeout: PATIENCE });
  return { scene: sceneOf(repo, me, repo.env, reading.snapshot), reading };
}

function readPaths(workspace: Workspace, typed: readonly string[]): string[] {
  const paths = typed.map((path) => readPath(workspace, path));
  if (!paths.includes("")) return paths;
  throw new ClaimError(
    "invalid-path",
    "an intent cannot name the whole repository",
    "name its files or folders",
  );
}

function publish({ repo }: Workspace): Promise<Notice[]> {
  return flush(repo, { timeout: PATIENCE }).catch((error) => [
    {
      code: "coordination-unknown",
      message: `coordination unknown: ${shown(asClaimError(error).message, 500)}; other clones will hear of this later`,
    },
  ]);
}

function heldNotices({ location, me }: Scene, { snapshot }: Reading, paths: readonly string[]): Notice[] {
  return judge(location, me, snapshot, paths, { writing: false })
    .conflicts.slice(0, 8)
    .map(({ path, claim }) => ({ code: "held", message: `${shown(path)} is held by ${shown(claim.owner)}` }));
}

function resultOf({ me }: Workspace, found: readonly Intent[], notices: readonly Notice[]): IntentsResult {
  return { ok: true, intents: found.map(intentOf), agent: me.id, notices };
}

export function intentOf({
  owner,
  task,
  machine,
  paths,
  updatedAt,
}: Intent): IntentsResult["intents"][number] {
  return {
    owner,
    task,
    machine,
    paths,
    updatedAt,
    expiresAt: timestamp(Date.parse(updatedAt) + INTENT_LIFE),
  };
}
