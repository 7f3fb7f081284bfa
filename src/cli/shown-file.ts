import { relative } from "node:path";
import { shown } from "../text.js";

/** A file below the current folder is named from there, and any other in full. */
export function shownFile(file: string, cwd: string): string {
  const near = relative(cwd, file);
  return shown(near.startsWith("..") ? file : near);
}
