import type { Repository } from "./repository.js";
import { git, gitFields, succeeded, tryGit } from "./run.js";

export interface TreeEntry {
  readonly mode: string;
  readonly oid: string;
  readonly path: string;
}

export const FOLDER_MODE = "040000";
export const FILE_MODE = "100644";

/** Every file and folder of a commit, with paths from its root. */
export async function listTree(repo: Repository, commit: string): Promise<TreeEntry[]> {
  const fields = await gitFields(repo, ["ls-tree", "-r", "-t", "-z", "--full-tree", commit]);
  return fields.map((field) => {
    const tab = field.indexOf("\t");
    const [mode = "", , oid = ""] = field.slice(0, tab).split(" ");
    return { mode, oid, path: field.slice(tab + 1) };
  });
}

/** The text of each named blob. One that is missing or larger than `limit` bytes is left out, unread. */
export async function readBlobs(
  repo: Repository,
  names: readonly string[],
  limit: number,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  if (names.length === 0) return texts;
  const check = ["cat-file", "--buffer", "--batch-check=%(objecttype) %(objectsize)"];
  const sizes = (await git(repo, check, { input: linesOf(names) }))
    .split("\n")
    .map((line) => (line.startsWith("blob ") ? Number(line.slice(5)) : Number.POSITIVE_INFINITY));
  const wanted = names
    .map((name, at) => ({ name, size: sizes[at] ?? 0 }))
    .filter(({ size }) => size <= limit);
  const args = ["cat-file", "--buffer", "--batch="];
  const input = linesOf(wanted.map(({ name }) => name));
  const { bytes } = succeeded(await tryGit(repo, args, { input }), args);
  const decoder = new TextDecoder();
  let offset = 0;
  for (const { name, size } of wanted) {
    // An empty header line, the content, a line end.
    texts.set(name, decoder.decode(bytes.subarray(offset + 1, offset + 1 + size)));
    offset += size + 2;
  }
  return texts;
}

/** The messages of a commit and its ancestors, newest first. */
export function readMessages(repo: Repository, commit: string, limit: number): Promise<string[]> {
  const format = ["--format=%B", "--encoding=UTF-8", "--no-show-signature", "--no-notes", "-z"];
  return gitFields(repo, ["log", ...format, `--max-count=${limit}`, commit, "--"]);
}

function linesOf(names: readonly string[]): string {
  return names.map((name) => `${name}\n`).join("");
}
