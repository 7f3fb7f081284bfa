import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Location } from "../git/location.js";
import { fold } from "../patterns/fold.js";
import { DAY } from "../text.js";
import { namesIn, readJson, removeOlder, statePath, writeJson, writeText } from "./files.js";

/** A change to a file that the checked-out commit does not have. */
export interface Lack {
  readonly path: string;
  /** Where the change is, and the command that gets it. Both are safe to print. */
  readonly where: string;
  readonly remedy: string;
  /** The agent who made it, when the ledger says so. */
  readonly owner?: string | undefined;
  /** Object ids that stand for the change. It is no news to whoever has heard of one of them. */
  readonly marks: readonly string[];
}

/** What a worktree's list of lacks was made from. Each part takes only stats to check. */
export interface Stamp {
  readonly head: string;
  readonly fetch: string;
  readonly rest: string;
}

const KEPT_MARKS = 50_000;

export function stampOf(location: Location, work: string): Stamp {
  const { gitDir, commonDir } = location;
  const remotes = namesIn(join(commonDir, "refs", "remotes")).map((name) => `refs/remotes/${name}`);
  const shared = ["config", "packed-refs", "refs/heads", "reftable", ...remotes].map((name) =>
    join(commonDir, name),
  );
  const refs = statsOf([...shared, ...inEachWorktree(location, "logs/HEAD")]);
  // A branch stops counting as recent just by the passing of time.
  const rest = `${refs} ${crc32(work)} ${Math.floor(Date.now() / DAY)}`;
  return { head: headStamp(gitDir), fetch: fetchStamp(location), rest };
}

export function fetchStamp(location: Location): string {
  return statsOf(inEachWorktree(location, "FETCH_HEAD"));
}

/** One line to a lack, so that the edit guard parses only those of its own files. */
export function storeLacks({ gitDir }: Location, stamp: Stamp, lacks: readonly Lack[]): void {
  const lines = lacks.map((lack) => `${JSON.stringify(fold(lack.path))}\t${JSON.stringify(lack)}\n`);
  writeText(lacksFile(gitDir), `${JSON.stringify(stamp)}\n${lines.join("")}`);
}

/** The stored list, with no lacks in it if HEAD has moved since. */
export function storedLacks(
  { gitDir }: Location,
  paths: readonly string[],
): { stamp?: Stamp; lacks: Lack[] } {
  const text = existsSync(lacksFile(gitDir)) ? readFileSync(lacksFile(gitDir), "utf8") : "";
  const firstLine = <T>(lines: string): T => JSON.parse(lines.slice(0, lines.indexOf("\n") + 1 || undefined));
  try {
    const stamp = firstLine<Stamp>(text);
    const lacks = (stamp.head === headStamp(gitDir) ? paths : []).flatMap((path) =>
      text
        .split(`\n${JSON.stringify(fold(path))}\t`)
        .slice(1)
        .map(firstLine<Lack>),
    );
    return { stamp, lacks };
  } catch {
    return { lacks: [] };
  }
}

/** The lacks that the agent has not been told of. From now on it has. */
export function takeNews(location: Location, agent: string, lacks: readonly Lack[]): Lack[] {
  if (lacks.length === 0) return [];
  const file = statePath(location, "lacks-told", `${crc32(fold(agent))}.json`);
  const told = new Set(readJson<string[]>(file));
  const keysOf = ({ path, marks }: Lack): string[] =>
    marks.map((mark) => `${crc32(path)} ${mark.slice(-12)}`);
  const news = lacks.filter((lack) => !keysOf(lack).some((key) => told.has(key)));
  if (news.length === 0) return [];
  removeOlder(statePath(location, "lacks-told"), 14 * DAY);
  writeJson(file, [...told, ...news.flatMap(keysOf)].slice(-KEPT_MARKS));
  return news;
}

function inEachWorktree({ commonDir }: Location, name: string): string[] {
  const linked = namesIn(join(commonDir, "worktrees")).map((folder) => join(commonDir, "worktrees", folder));
  return [commonDir, ...linked].map((gitDir) => join(gitDir, name));
}

function headStamp(gitDir: string): string {
  return statsOf(["HEAD", "logs/HEAD", "reftable"].map((name) => join(gitDir, name)));
}

function statsOf(files: readonly string[]): string {
  const stats = files.filter(existsSync).map((file) => statSync(file, { throwIfNoEntry: false }));
  return `${crc32(stats.map((stat) => `${stat?.mtimeMs} ${stat?.size}`).join())}`;
}

function lacksFile(gitDir: string): string {
  return join(gitDir, "claim", "lacks");
}
