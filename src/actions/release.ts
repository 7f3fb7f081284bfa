import { ClaimError } from "../errors.js";
import { uncommittedFiles } from "../git/files.js";
import { mergeBase, readTrunk } from "../git/trunk.js";
import { shown } from "../text.js";
import { changeOwn, readNote } from "./change.js";
import { consult } from "./consult.js";
import { unlandedWork } from "./landing/unlanded.js";
import type { ClaimsResult, Refusal } from "./results.js";
import { readPatterns } from "./typed/paths.js";
import { actorOf, type Workspace } from "./workspace.js";

export interface ReleaseOptions {
  /** None means all of mine. */
  readonly patterns?: readonly string[] | undefined;
  /** Also release what others hold in the patterns. They are told. */
  readonly force?: boolean | undefined;
  /** Keep each claim, as landing, until the trunk has the changes made in it. */
  readonly whenLanded?: boolean | undefined;
  readonly note?: string | undefined;
  readonly shellExpanded?: boolean | undefined;
}

export async function release(
  workspace: Workspace,
  options: ReleaseOptions = {},
): Promise<ClaimsResult | Refusal> {
  const { force, whenLanded, shellExpanded = false } = options;
  const { patterns, notices } = readPatterns(workspace, options.patterns ?? [], { shellExpanded });
  const note = readNote(options.note);
  if (force && whenLanded) {
    const message = "only your own claims can wait to land, so --when-landed cannot be forced";
    throw new ClaimError("bad-usage", message, "leave out one of the two");
  }
  if (!whenLanded) {
    // The memory only words a notice, and must not keep anyone from letting go.
    const [by, found] = await Promise.all([
      actorOf(workspace),
      unlandedWork(workspace, patterns).catch(() => []),
    ]);
    return changeOwn(workspace, { kind: "release", by, patterns, note, force, found }, { notices });
  }
  const { repo } = workspace;
  // The claims may have been made on another machine.
  const [by, uncommitted] = await Promise.all([
    actorOf(workspace),
    uncommittedFiles(repo),
    consult(repo, { fetch: true }),
    requireTrunk(workspace),
  ]);
  const found = await unlandedWork(workspace, []);
  const request = { kind: "release-when-landed", by, patterns, note, found, uncommitted } as const;
  return changeOwn(workspace, request, { notices });
}

/** Without the trunk, or the point where the work left it, all work would seem to have landed. */
export async function requireTrunk({ repo }: Workspace): Promise<void> {
  const { name, tip } = await readTrunk(repo);
  if (tip && (await mergeBase(repo, "HEAD", tip))) return;
  const message = `this clone has no history in common with the trunk ${shown(name)}, so it cannot tell what has to land`;
  const hint =
    "fetch the trunk (in a shallow clone: git fetch --unshallow), or name it: git config claim.trunk NAME";
  throw new ClaimError("no-trunk", message, hint);
}
