import { endIntent } from "../../actions/intents/intents.js";
import { INTENTS } from "../intents.js";
import { tool, WRITES } from "../tool.js";

export const done = tool({
  name: "done",
  description: "End what you announced with start or by editing. Your claims stay until you release them.",
  annotations: { title: "End announced work", ...WRITES },
  input: {},
  output: INTENTS,
  run: (workspace) => endIntent(workspace),
  show: ({ intents }) => [intents.length > 0 ? "ended your intent" : "no intent to end"],
});
