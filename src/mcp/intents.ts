import { z } from "zod";
import type { Intent } from "../actions/results.js";
import { listed, quoted } from "../text.js";

export const INTENTS = {
  intents: z.array(
    z.looseObject({
      owner: z.string(),
      task: z.string(),
      machine: z.string(),
      paths: z.array(z.string()),
      updatedAt: z.string(),
      expiresAt: z.string(),
    }),
  ),
};

export function intentLine({ owner, task, paths }: Intent): string {
  return `${owner} is working on ${quoted(task)}${paths.length > 0 ? ` in ${listed(paths)}` : ""}`;
}
