/** Plays Claude Code's side of the hook for one session, or one of its subagents. */
export function claudeIn(agent, session_id, subagent?) {
  const send = async (fields, ...flags) => {
    const who = subagent && { agent_id: `a${subagent}`, agent_type: subagent };
    const input = JSON.stringify({ session_id, cwd: agent.dir, ...who, ...fields });
    const run = await agent.run("git-claim", ["hook", "claude", ...flags], { input });
    if (run.code !== 0 || run.stderr) throw new Error(`the hook exited ${run.code}: ${run.stderr}`);
    const reply = run.stdout ? JSON.parse(run.stdout).hookSpecificOutput : {};
    return { denial: reply.permissionDecisionReason, context: reply.additionalContext };
  };
  return {
    send,
    shell: agent.with({ CLAUDE_CODE_SESSION_ID: session_id }),
    start: () => send({ hook_event_name: "SessionStart" }),
    end: () => send({ hook_event_name: "SessionEnd" }),
    mayWrite: (path, ...flags) =>
      send(
        { hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path: agent.path(path) } },
        ...flags,
      ),
  };
}
