import picomatch from "picomatch";
import { fold } from "./fold.js";
import { type Alternative, parsePattern, type Scope } from "./parse.js";
import { ANY_ONE, ANY_RUN, GLOBSTAR, type Segment } from "./segment.js";

// With `s` a wildcard takes a newline, and with `u` a `?` takes a whole emoji.
const OPTIONS = { dot: true, fastpaths: false, windows: false, flags: "su" };

const expressions = new WeakMap<Segment, RegExp>();
let latest = { path: "", names: [""] };

/** Whether a stored pattern matches a path that is relative to the root. */
export function matches(pattern: string, path: string): boolean {
  // Callers try one path against many patterns.
  if (latest.path !== path) latest = { path, names: fold(path).split("/") };
  return parsePattern(pattern).some((alternative) => matchesNames(alternative, latest.names));
}

/** Whether the path matches the scope's pattern and none of its exceptions. */
export function covers(scope: Scope, path: string): boolean {
  return matches(scope.pattern, path) && !scope.except.some((exception) => matches(exception, path));
}

/** Only the latest `**` is ever given more names, which is enough and keeps the time quadratic at worst. */
function matchesNames(segments: Alternative, names: readonly string[]): boolean {
  let at = 0;
  let taken = 0;
  let retryAt = -1;
  let retryTaken = 0;
  while (taken < names.length) {
    const segment = segments[at];
    if (segment === GLOBSTAR) {
      retryAt = ++at;
      retryTaken = taken;
    } else if (segment && matchesName(segment, names[taken] ?? "")) {
      at++;
      taken++;
    } else if (retryAt >= 0) {
      at = retryAt;
      taken = ++retryTaken;
    } else {
      return false;
    }
  }
  return at + (segments[at] === GLOBSTAR ? 1 : 0) === segments.length;
}

function matchesName(segment: Segment, name: string): boolean {
  if (segment.kind === "literal") return segment.folded === name;
  let expression = expressions.get(segment);
  if (!expression) {
    expression = picomatch.makeRe(segment.folded.replace(/[^\w\u0080-\uffff]/g, forPicomatch), OPTIONS);
    expressions.set(segment, expression);
  }
  return expression.test(name);
}

/** Punctuation goes in by its code, which picomatch hands on untouched. */
function forPicomatch(character: string): string {
  if (character === ANY_RUN) return "*";
  if (character === ANY_ONE) return "?";
  return `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
}
