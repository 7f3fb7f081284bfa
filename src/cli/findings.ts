import type { Finding } from "../setup/finding.js";
import { paint } from "./colour.js";

/** The lines of a fix are not indented, so that they can be pasted. */
export function findingLines({ message, fix }: Finding): string[] {
  return [`${paint("red", "problem")} ${message}`, `${paint("yellow", "fix")} ${fix}`];
}
