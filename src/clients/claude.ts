import { type Adapter, type ClientEvent, textAt } from "./event.js";
import { sessionOf } from "./session.js";

const EVENTS = new Map<string | undefined, ClientEvent["kind"]>([
  ["PreToolUse", "before-tool"],
  ["PostToolUse", "after-tool"],
  ["PostToolUseFailure", "after-tool"],
  ["SessionStart", "session-start"],
  ["SessionEnd", "session-end"],
]);
const WRITERS = /^(Edit|MultiEdit|Write|NotebookEdit)$/;

export const claude: Adapter = {
  read(payload) {
    const kind = EVENTS.get(textAt(payload, "hook_event_name"));
    const id = textAt(payload, "session_id");
    const path = textAt(payload.tool_input, "file_path") ?? textAt(payload.tool_input, "notebook_path");
    return (
      kind && {
        kind,
        cwd: textAt(payload, "cwd") ?? ".",
        session: id
          ? sessionOf("claude", id, textAt(payload, "agent_id"), textAt(payload, "agent_type"))
          : undefined,
        command: textAt(payload, "tool_name") === "Bash" ? textAt(payload.tool_input, "command") : undefined,
        writes: path && WRITERS.test(textAt(payload, "tool_name") ?? "") ? [path] : [],
      }
    );
  },

  reply({ denial, context }, payload) {
    const hookEventName = textAt(payload, "hook_event_name") ?? "PreToolUse";
    if (denial) {
      return {
        hookSpecificOutput: { hookEventName, permissionDecision: "deny", permissionDecisionReason: denial },
      };
    }
    // Never "allow": that would also skip the user's own permission prompt.
    return context ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : undefined;
  },
};
