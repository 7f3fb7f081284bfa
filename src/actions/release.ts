import { change, readNote } from "./change.js";
import type { ClaimsResult, Refusal } from "./results.js";
import { readPatterns } from "./typed-paths.js";
import { actorOf, type Workspace } from "./workspace.js";

export interface ReleaseOptions {
  /** None means all of mine. */
  readonly patterns?: readonly string[] | undefined;
  /** Also release what others hold in the patterns. They are told. */
  readonly force?: boolean | undefined;
  readonly note?: string | undefined;
  readonly shellExpanded?: boolean | undefined;
}

export async function release(
  workspace: Workspace,
  options: ReleaseOptions = {},
): Promise<ClaimsResult | Refusal> {
  const { force, shellExpanded = false } = options;
  const { patterns, notices } = readPatterns(workspace, options.patterns ?? [], { shellExpanded });
  const note = readNote(options.note);
  return change(
    workspace,
    { kind: "release", by: await actorOf(workspace), patterns, note, force },
    { notices },
  );
}
