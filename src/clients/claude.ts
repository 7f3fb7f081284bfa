import { kindNamed, nestedReply } from "./claude-dialect.js";
import { type Adapter, mcpCall, pathsAt, textAt } from "./event.js";
import { sessionOf } from "./session.js";

const WRITERS = /^(Edit|MultiEdit|Write|NotebookEdit)$/;

export const adapter: Adapter = {
  read(payload) {
    const text = (key: string): string | undefined => textAt(payload, key);
    const kind = kindNamed(text("hook_event_name"));
    const tool = text("tool_name") ?? "";
    const input = payload.tool_input;
    const failed = text("hook_event_name") === "PostToolUseFailure";
    return (
      kind && {
        kind,
        cwd: text("cwd") ?? ".",
        session: sessionOf("claude", text("session_id"), text("agent_id"), text("agent_type")),
        writes: WRITERS.test(tool) && !failed ? pathsAt(input, "file_path", "notebook_path") : [],
        command: tool === "Bash" ? textAt(input, "command") : undefined,
        mcp: mcpCall(tool, input),
      }
    );
  },
  reply: nestedReply,
};
