import { existsSync, mkdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ClaimError } from "../errors.js";
import type { Repository } from "../git/repository.js";
import { namesIn, readJson } from "../local/files.js";
import { shown } from "../text.js";
import { withEntries, withoutEntries } from "./entries.js";
import { isLink, scriptAt } from "./files.js";
import { type Target, withSettings } from "./settings-files.js";

/** Planned for every file before any is written, so that one bad file changes nothing. */
export interface Edit {
  readonly target: Target;
  /** Undefined stands for no file. */
  readonly before: string | undefined;
  readonly after: string | undefined;
}

export function planAddition(target: Target): Edit {
  const { file, entries } = target;
  if (isLink(file) && !existsSync(file)) {
    throw new ClaimError("bad-client-settings", `${shown(file)} is a link to nothing`, "correct that link");
  }
  return withSettings(file, (before) => ({ target, before, after: withEntries(before ?? "", entries) }));
}

export function planRemoval(target: Target): Edit {
  const { file, entries, memo } = target;
  return withSettings(file, (before) => {
    if (!before?.includes("claim hook ")) return { target, before, after: before };
    const original = readJson<{ text?: string }>(memo);
    if (original && withEntries(original.text ?? "", entries) === before) {
      return { target, before, after: original.text && withoutEntries(original.text, entries) };
    }
    const rest = withoutEntries(before, entries);
    return { target, before, after: /^\s*\{\s*\}\s*$/.test(rest) && !isLink(file) ? undefined : rest };
  });
}

export function addClientHooks(repo: Repository | undefined, { target, before, after = "" }: Edit): void {
  if (after === before) return;
  mkdirSync(dirname(target.memo), { recursive: true });
  // Settings may hold keys, so their copy is private.
  writeFileAtomic.sync(target.memo, JSON.stringify({ text: before }), { mode: 0o600 });
  mkdirSync(dirname(target.file), { recursive: true });
  writeFileAtomic.sync(target.file, after);
  if (repo && before === undefined) setExcluded(repo, target, true);
}

export function removeClientHooks(repo: Repository | undefined, { target, before, after }: Edit): void {
  const { file, memo } = target;
  if (after !== undefined && after !== before) writeFileAtomic.sync(file, after);
  rmSync(memo, { force: true });
  if (after !== undefined || before === undefined) return;
  rmSync(file);
  if (!isLink(dirname(file)) && namesIn(dirname(file)).length === 0) rmdirSync(dirname(file));
  if (repo) setExcluded(repo, target, false);
}

function setExcluded(repo: Repository, { exclude }: Target, excluded: boolean): void {
  if (!exclude) return;
  const file = join(repo.commonDir, "info", "exclude");
  const lines = `# git claim\n${exclude}\n`;
  const text = (excluded ? lines : "") + scriptAt(file).replace(lines, "");
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text, { encoding: "latin1" });
}
