import type { Client } from "./client.js";

export const CLAUDE: Client = {
  name: "claude",
  // Claude Code skips the first when it starts in a subfolder. With both, it runs an identical hook once.
  projectFiles: [
    { scope: "shared", path: ".claude/settings.json" },
    { scope: "personal", path: ".claude/settings.local.json" },
  ],
  userFile: { variable: "CLAUDE_CONFIG_DIR", folder: ".claude", file: "settings.json" },
  offSwitch: "disableAllHooks",
  entries(command) {
    const hooks = [{ type: "command", command, timeout: 10 }];
    return [
      { path: ["hooks", "PreToolUse"], item: { matcher: "Edit|MultiEdit|Write|NotebookEdit", hooks } },
      { path: ["hooks", "SessionStart"], item: { hooks } },
      { path: ["hooks", "SessionEnd"], item: { hooks } },
    ];
  },
};
