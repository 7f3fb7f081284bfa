import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, inject } from "vitest";

// Files are cheap to delete before they reach the disk. What a background sync still writes to goes at the end.
afterAll(async () => {
  const mine = readdirSync(inject("sandbox")).filter((name) => name.startsWith(`scene-${process.pid}-`));
  await Promise.allSettled(mine.map((name) => rm(join(inject("sandbox"), name), { recursive: true })));
});
