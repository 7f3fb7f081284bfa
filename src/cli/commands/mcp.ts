import { command } from "../command.js";
import { badUsage } from "../usage.js";

export const mcp = command({
  name: "mcp",
  summary: "Serve the MCP tools on stdin and stdout",
  group: "setup",
  details: "An agent client starts this; `git claim install --for CLIENT` registers it. It takes no --json.",
  examples: [["mcp", "Serve until stdin closes"]],
  async run({ flags, invocation }): Promise<{ ok: true; notices: [] }> {
    if ("json" in flags && flags.json) throw badUsage("mcp", "mcp has no --json");
    await (await import("../../mcp/server.js")).serve(invocation);
    return { ok: true, notices: [] };
  },
  show: () => [],
});
