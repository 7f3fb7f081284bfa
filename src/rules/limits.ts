import { DAY, SECOND } from "../text.js";

export const LIMITS = {
  liveClaims: 50_000,
  noteLength: 1000,
  recordBytes: 64 * 1024,
  shortestTtl: SECOND,
  longestTtl: 7 * DAY,
} as const;
