import { shellWord } from "../text.js";
import { expandBraces } from "./braces.js";
import { ambiguous, invalid, overLimit } from "./faults.js";
import { ANY_NAME, GLOBSTAR, parseSegment, type Segment } from "./segment.js";

/** The paths that match `pattern` and none of `except`. */
export interface Scope {
  pattern: string;
  except: readonly string[];
}

/** One brace-free reading of a pattern. */
export type Alternative = readonly Segment[];

const MAX_LENGTH = 1024;
// Room for a full ledger, and a ceiling for a process that runs for days.
const MAX_CACHED_SEGMENTS = 1_000_000;

const cache = new Map<string, readonly Alternative[]>();
let cachedSegments = 0;

/** Reads a stored pattern, which is relative to the root. Throws a `ClaimError` unless it is sound. */
export function parsePattern(stored: string): readonly Alternative[] {
  const known = cache.get(stored);
  if (known) return known;
  checkText(stored);
  const parsed = new Map<string, Segment>();
  const alternatives = expandBraces(stored).map((source) => parseAlternative(source, stored, parsed));
  if (cachedSegments > MAX_CACHED_SEGMENTS) {
    cache.clear();
    cachedSegments = 0;
  }
  for (const segments of alternatives) cachedSegments += segments.length;
  cache.set(stored, alternatives);
  return alternatives;
}

/** The stored pattern that means exactly this file, whatever characters its path has. */
export function escapePath(path: string): string {
  return path.replace(/[\\*?{}]|^!|(?<=[+@!])\(/g, "\\$&");
}

/** The one path that a pattern without wildcards names. */
export function literalPath(stored: string): string | undefined {
  const [only, another] = parsePattern(stored);
  return only && !another ? pathOf(only) : undefined;
}

/** The one path that an alternative without wildcards names. */
export function pathOf(alternative: Alternative): string | undefined {
  if (alternative.some((segment) => segment.kind !== "literal")) return undefined;
  return alternative.map((segment) => segment.text).join("/");
}

/** The checks that hold for a pattern as typed too, before it is resolved. */
export function checkText(pattern: string, maxLength = MAX_LENGTH): void {
  if (pattern.length > maxLength) {
    throw overLimit(pattern, "1,024 characters", "name a folder above it, or use several patterns");
  }
  if (pattern.includes("\0")) throw invalid(pattern, "has a NUL character", "give each pattern by itself");
  if (pattern.startsWith("!")) {
    const literal = shellWord(`\\${pattern}`);
    const hint = `leave paths out with --except ${shellWord(pattern.slice(1))}, or write ${literal} for the name`;
    throw ambiguous(pattern, "a leading ! does not negate", hint);
  }
}

/** Alternatives have most of their segments in common, and share them through `parsed`. */
function parseAlternative(source: string, stored: string, parsed: Map<string, Segment>): Alternative {
  const segments: Segment[] = [];
  for (const name of source.split("/")) {
    const segment = parsed.get(name) ?? parseSegment(name, stored);
    parsed.set(name, segment);
    if (segment !== GLOBSTAR || segments.at(-1) !== GLOBSTAR) segments.push(segment);
  }
  // `dir/**` covers `dir` itself only where `dir` is named: `src/*/**` must not take `src/index.ts`.
  if (segments.at(-1) === GLOBSTAR && segments.at(-2)?.kind === "wildcard") segments.splice(-1, 0, ANY_NAME);
  return segments;
}
