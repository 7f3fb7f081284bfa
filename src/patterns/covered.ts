import { covers } from "./match.js";
import type { Scope } from "./parse.js";
import { PatternIndex } from "./prefix.js";

/** Tells whether any of many scopes covers a path. */
export function coveredBy(scopes: readonly Scope[]): (path: string) => boolean {
  const index = new PatternIndex(scopes, ({ pattern }) => pattern);
  return (path) => index.mayMatch(path).some((scope) => covers(scope, path));
}
