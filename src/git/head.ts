import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Location } from "./location.js";

/** The checked-out branch as far as it shows without starting git: not when detached, nor with reftable. */
export function branchAtAGlance({ gitDir }: Location): string | undefined {
  return /^ref: refs\/heads\/([^.].*)/.exec(readFileSync(join(gitDir, "HEAD"), "utf8"))?.[1];
}
