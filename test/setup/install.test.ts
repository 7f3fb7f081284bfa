import { existsSync, lstatSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox, solo, team } from "../support/team.js";

const commandIn = (agent, file) => JSON.parse(agent.read(file)).hooks.PreToolUse[0].hooks[0].command;

test("install names the remote, and its trial is refused and leaves nothing behind", async () => {
  const { sam } = await team({ "src/claim-trial.txt": "mine" });
  await sam.sh("echo staged > staged.txt && git add staged.txt");
  const { stdout } = await sam.in("src").claim("install");
  expect(stdout).toContain("claims go to origin");
  const trial = await sam.in("src").run("sh", ["-c", stdout.split("itself.\n")[1]]);
  expect(trial).toExit(0, /refused: .* held by trial-a/);
  expect(await sam.sh("git status --porcelain; git log --format=%s")).toBe("A  staged.txt\nstart");
  expect(await sam.holdings()).toEqual([]);
});

test("the trial works before the first commit, with no remote", async () => {
  const me = await solo();
  const { install } = await me.json("install");
  expect(install.remote).toBe(null);
  expect(await me.run("sh", ["-c", install.trial.join("\n")])).toExit(0, "held by trial-a");
  expect(await me.sh("git status --porcelain")).toBe("");
});

test("in a bare repository install guards pushes, beside the server's own hook", async () => {
  const { sam, jc, remote } = await team();
  remote.write({ "hooks/pre-receive": "#!/bin/sh\ncut -d' ' -f3 >> seen\n" }, 0o755);
  expect(await remote.claim("install")).toSucceed();
  expect(await remote.claim("doctor")).toSucceed();
  await sam.claim("add", "a.ts");
  await jc.later(1).commit({ "a.ts": "1" });
  expect(await jc.git("push", "origin", "main:work")).toBeRefusedBy("sam");
  expect(remote.read("seen")).toBe("refs/claims/ledger\n");
});

test("the hook for Claude Code denies an edit, and does nothing without the product", async () => {
  const { sam, jc } = await team();
  await sam.claim("add", "a.ts");
  expect(await jc.claim("install", "--for", "Claude")).toPassInSilence();
  expect(await jc.sh("git status --porcelain -uall")).toBe(
    "?? .claude/settings.json\n?? .mcp.json\n?? CLAUDE.md",
  );
  const command = commandIn(jc, ".claude/settings.json");
  expect(commandIn(jc, ".claude/settings.local.json")).toBe(command);
  const input = JSON.stringify({
    session_id: "1",
    cwd: jc.dir,
    hook_event_name: "PreToolUse",
    tool_name: "Write",
    tool_input: { file_path: jc.path("a.ts") },
  });
  expect((await jc.run("sh", ["-c", command], { input })).stdout).toContain('"deny"');
  const bare = await jc.with({ PATH: "/nowhere" }).run("/bin/sh", ["-c", command], { input });
  expect(bare).toEqual({ code: 0, stdout: "", stderr: "" });

  const removal = await jc.claim("uninstall");
  expect(removal).toPassInSilence();
  expect(removal.stdout).toContain("uninstalled .git/hooks/pre-commit");
  expect(existsSync(jc.path(".claude"))).toBe(false);
  expect(jc.read(".git/info/exclude")).toBe(sam.read(".git/info/exclude"));
});

test("uninstall restores settings, through a link too, and keeps what was changed meanwhile", async () => {
  const me = await solo({ "dotfiles.json": '{ "hooks": {} }', ".claude/settings.local.json": "" });
  symlinkSync("../dotfiles.json", me.path(".claude/settings.json"));
  await me.sh("git claim install --for claude");
  expect(commandIn(me, "dotfiles.json")).toContain("git-claim hook claude");
  await me.sh("git claim uninstall");
  expect(lstatSync(me.path(".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(await me.sh("git status --porcelain")).toBe("?? .claude/settings.json");

  await me.sh("git claim install --for claude");
  me.write({ "dotfiles.json": JSON.stringify({ ...JSON.parse(me.read("dotfiles.json")), model: "x" }) });
  await me.sh("git claim uninstall");
  expect(me.read("dotfiles.json")).toBe('{"model":"x"}');
});

test("bad settings or a wrong client change nothing", async () => {
  const me = await solo({ ".claude/settings.local.json": '{"hooks": []}' });
  expect(await me.claim("install", "--for", "claude")).toExit(
    1,
    /settings.local.json: hooks is not an object/,
  );
  me.write({ ".claude/settings.local.json": Buffer.from("\uFEFF{}", "utf16le") });
  expect(await me.claim("install", "--for", "claude")).toExit(1, "not saved as UTF-8");
  expect(await me.claim("install", "--for", "claude,clod")).toExit(1, '"clod" is not a known client');
  expect(await me.claim("install", "--user")).toExit(1, "--user needs a client");
  expect(await me.sh("ls .claude .git/hooks | grep -c -e settings.json -e claim || true")).toBe("0");
});

test("--user changes the user's own settings, from outside a repository too", async () => {
  const me = sandbox();
  me.write({ "home/.claude/settings.json": "{ }" });
  expect(await me.claim("install", "--for", "claude", "--user")).toPassInSilence();
  expect(commandIn(me, "home/.claude/settings.json")).toContain("git-claim hook claude --user");
  expect(await me.claim("uninstall", "--user")).toPassInSilence();
  expect(await me.sh("ls home/.claude; cat home/.claude/*")).toBe("settings.json\n{ }");
});
