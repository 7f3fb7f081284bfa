import parse from "parse-duration";
import { ClaimError } from "./errors.js";
import { quoted } from "./text.js";

const PART = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)(?:[\s,]+and\s+|[\s,]*)/gy;

/** Reads a duration as people type it (`90m`, `1h30m`, `2 hours`) into milliseconds. */
export function readDuration(typed: string, option: string): number {
  const text = typed.trim().toLowerCase();
  // The library skips what it does not understand, so each part must account for itself.
  const parts = [...text.slice(0, 100).matchAll(PART)];
  const spans = parts.map(([, amount, unit]) => parse(`${amount}${unit}`) ?? Number.NaN);
  const total = spans.reduce((sum, span) => sum + span, 0);
  if (parts.length > 0 && parts.map(([part]) => part).join("") === text && Number.isFinite(total)) {
    return Math.round(total);
  }
  const problem = /^[\d.]+$/.test(text) ? "has no unit" : "is not a duration";
  const hint = "use s, m, h or d, as in 45s, 90m, 1h30m, 2 hours or 3d";
  throw new ClaimError("bad-duration", `${option} ${quoted(typed, 40)} ${problem}`, hint);
}
