import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeIn } from "./claude.js";
import { until } from "./remote.js";
import { solo } from "./team.js";

/** Between them, these show every kind of record and of local state. None depends on when it is asked. */
const QUESTIONS = [
  ["whoami"],
  ["list", "--expired"],
  ["task", "list"],
  ["policy"],
  ["log"],
  ["inbox", "--as", "jc"],
  ["inbox", "--all", "--as", "kim"],
  ["intent", "check", "notes.md", "--as", "kim"],
  ["verify"],
  ["recover", "notes.md"],
  ["release"],
  ["sync"],
  ["task", "take", "--as", "kim"],
];

export async function answerOf(agent, question) {
  const { stdout } = await agent.claim(...question, "--json");
  return JSON.parse(stdout);
}

/** Puts a repository to varied use, and stores its history, ledger and local state with what they show. */
export async function recordRelease(folder) {
  const now = Date.now();
  const me = (await solo({ "src/a.ts": "a\n", "docs/a.md": "a\n", "notes.md": "start\n" })).clock(`${now}`);
  const [sam, jc, kim] = ["sam", "jc", "kim"].map((name) => me.named(name));
  // Keeps the hooks from starting a sync, so that the outbox stays full.
  me.write({ ".git/claim/background/started": "{}" });
  await sam.sh(
    `git claim policy shared package.json; git claim add src --except src/gen/ -m 'café' --ttl 7d`,
  );
  await jc.sh("git claim add src/b.ts --force -m urgent; git claim ask src/a.ts; git claim send --all hello");
  await kim.sh(`git claim add docs; git switch -qc docs; echo b >docs/a.md; git commit -qam docs
    git claim release --when-landed; git switch -q main; git claim inbox; git claim send jc 'for you'
    git claim intent start -m reading --path README.md`);
  await me.clock(`${now - 3 * 3_600_000}`).sh("git claim add old/ --as gone");
  await sam.sh(`first=$(git claim task add schema --path db/ --needs-plan); git claim task add backfill --after $first
    git claim task add tidy --to kim; git claim task take; git claim task plan $first 'two steps'`);
  const waiting = jc.claim("add", "src/a.ts", "--wait", "1h");
  await until(() => waiting.output.stderr !== "");
  waiting.child.kill("SIGKILL");
  const claude = claudeIn(me, "one");
  await claude.start();
  await claude.shell.sh("git claim add ui/");
  const write = { tool_name: "Write", tool_input: { file_path: me.path("notes.md") } };
  await claude.send({ hook_event_name: "PreToolUse", ...write });
  me.write({ "notes.md": "start\nmine\n" });
  await claude.send({ hook_event_name: "PostToolUse", ...write });
  await me.sh("git checkout -q notes.md");
  await claudeIn(me, "two").mayWrite("notes.md");
  await claudeIn(me, "two").mayWrite("notes.md");
  await claude.end();

  mkdirSync(folder, { recursive: true });
  await me.sh(`git bundle create -q "${join(folder, "repository.bundle")}" --all`);
  const state = readdirSync(me.path(".git/claim"), { recursive: true })
    .filter((path) => statSync(me.path(".git/claim", path)).isFile())
    .map((path) => [path, me.read(join(".git/claim", path)).replaceAll(me.dir, "/repo")]);
  const answers = [];
  for (const question of QUESTIONS) answers.push({ question, answer: await answerOf(me, question) });
  for (const [name, value] of Object.entries({
    state: Object.fromEntries(state),
    answers: { now, answers },
  })) {
    writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(value, null, 1)}\n`);
  }
}
