import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** The path with the symlinks among its existing ancestors resolved. Its last name is never followed. */
export function realLocation(absolutePath: string): string {
  let tail = basename(absolutePath);
  for (let ancestor = dirname(absolutePath); ; ancestor = dirname(ancestor)) {
    try {
      return join(realpathSync.native(ancestor), tail);
    } catch {
      // What is missing or unreadable stays as it was written.
      if (ancestor === dirname(ancestor)) return join(ancestor, tail);
      tail = `${basename(ancestor)}/${tail}`;
    }
  }
}
