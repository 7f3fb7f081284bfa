import { z } from "zod";
import { startIntent } from "../../actions/intents/intents.js";
import { INTENTS, intentLine } from "../intents.js";
import { tool, WRITES } from "../tool.js";

export const start = tool({
  name: "start",
  description:
    "Announce your task and its files, and hear who else is working on them. Only advises; to reserve paths, use claim.",
  annotations: { title: "Announce work", ...WRITES },
  input: {
    note: z.string().optional().describe("The task, in a line"),
    paths: z.array(z.string()).optional().describe("Files or directories that you expect to change"),
  },
  output: INTENTS,
  run: (workspace, { note, paths }) => startIntent(workspace, { note, paths }),
  show: ({ intents }) => intents.map(intentLine),
});
