import { covers, matches } from "./match.js";
import { type Alternative, parsePattern, pathOf, type Scope } from "./parse.js";
import { ANY_ONE, ANY_RUN, GLOBSTAR } from "./segment.js";
import { type Budget, walk } from "./walk.js";

/** A path that a search found. One that is not `certain` is a guess, because the search gave up. */
export interface Witness {
  path: string;
  certain: boolean;
}

/** An alternative with the fixed text that all its paths start and end with. */
interface Outline {
  readonly alternative: Alternative;
  readonly whole: string;
  readonly head: string;
  readonly tail: string;
}

const outlines = new WeakMap<Alternative, Outline>();

/** Enough for thousands of exceptions, and spent in a fraction of a second. */
export function newBudget(): Budget {
  return { left: 4_000_000 };
}

/** A path in `scope` that also matches `pattern`. */
export function search(scope: Scope, pattern: string, budget: Budget): Witness | undefined {
  const fits = (path: string): boolean => matches(pattern, path) && covers(scope, path);
  const sides = [parsePattern(scope.pattern), parsePattern(pattern)];
  const named = sides
    .flat()
    .map(pathOf)
    .find((path) => path !== undefined && fits(path));
  if (named !== undefined) return { path: named, certain: true };

  const [ours = [], theirs = []] = sides.map((side) => side.filter((one) => !pathOf(one)).map(outlineOf));
  let exceptions: Outline[] | undefined;
  for (const a of ours) {
    for (const b of theirs.filter((other) => mayMeet(a, other))) {
      exceptions ??= scope.except.flatMap((exception) => parsePattern(exception)).map(outlineOf);
      const path = walkAround(a, b, exceptions, budget);
      // A wildcard before a combining mark can give a path that folds to something else.
      if (path !== undefined) return { path: readable(path, fits), certain: fits(path) };
      if (budget.left < 0) return { path: exampleOf(a.alternative), certain: false };
    }
  }
  return undefined;
}

function walkAround(a: Outline, b: Outline, exceptions: Outline[], budget: Budget): string | undefined {
  budget.left -= exceptions.length;
  const near = exceptions.filter((exception) => mayMeet(exception, a) && mayMeet(exception, b));
  if (near.some(({ whole }) => whole === a.whole || whole === b.whole)) return undefined;
  const without = near.map((exception) => exception.alternative);
  return walk(a.alternative, b.alternative, without, budget);
}

function mayMeet(a: Outline, b: Outline): boolean {
  return (
    (a.head.startsWith(b.head) || b.head.startsWith(a.head)) &&
    (a.tail.endsWith(b.tail) || b.tail.endsWith(a.tail))
  );
}

function outlineOf(alternative: Alternative): Outline {
  const known = outlines.get(alternative);
  if (known) return known;
  // `**` may stand for no name at all, so it brings no `/` of its own.
  const fixed = alternative
    .map((segment) => (segment === GLOBSTAR ? ANY_RUN : `${segment.folded.replaceAll(ANY_ONE, ANY_RUN)}/`))
    .join("")
    .split(ANY_RUN);
  const whole = JSON.stringify(alternative.map((segment) => segment !== GLOBSTAR && segment.folded));
  const outline = { alternative, whole, head: fixed[0] ?? "", tail: fixed.at(-1) ?? "" };
  outlines.set(alternative, outline);
  return outline;
}

/** The shortest match of `*.ts` is `.ts`, but `x.ts` looks like a file. */
function readable(path: string, fits: (path: string) => boolean): string {
  const candidates = [path.replace(/(^|\/)\./g, "$1x."), path.replace(/(^|\/)(\.[^/]*)$/, "$1x$2")];
  return candidates.find((candidate) => candidate !== path && fits(candidate)) ?? path;
}

function exampleOf(alternative: Alternative): string {
  return alternative.map(({ text }) => text.replaceAll(ANY_ONE, "x").replaceAll(ANY_RUN, "x")).join("/");
}
