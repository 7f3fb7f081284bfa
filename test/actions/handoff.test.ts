import { expect, test } from "vitest";
import { claudeIn } from "../support/claude.js";
import { LEDGER } from "../support/remote.js";
import { solo, team } from "../support/team.js";

test("an ask reaches the holder's next hook with a command that hands the part over in one commit", async () => {
  const { sam, jc, remote } = await team({ "src/it's.ts": "", "src/b.ts": "" });
  await sam.claim("policy", "intents", "off");
  await sam.claim("add", "src", "--except", "src/gen/");
  expect((await jc.claim("check", "src/it's.ts")).stderr).toContain(`git claim ask 'src/it'\\''s.ts'`);
  expect((await jc.claim("ask", "src/it's.ts", "-m", "one line")).stdout).toContain("asked sam");
  const { context } = await claudeIn(sam.later(2), "one").mayWrite("src/b.ts");
  expect(context).toContain(`jc asks for src/it's.ts: "one line"`);

  await sam.claim("sync");
  const commits = async () => Number(await remote.sh(`git rev-list --count ${LEDGER}`));
  const before = await commits();
  await sam.sh(context.match(/git claim handoff .*/)[0]);
  expect(await commits()).toBe(before + 1);
  const { claims, notices } = await jc.json("list");
  expect(claims).toMatchObject([
    { owner: "sam", pattern: "src/**", except: ["src/gen/**", "src/it's.ts"] },
    { owner: "jc", pattern: "src/it's.ts", branch: null },
  ]);
  expect(notices).toMatchObject([{ code: "handed-over" }]);
});

test("a handoff that clears away a subagent's expired claim tells it so", async () => {
  const me = await solo();
  await me.named("lead").claim("add", "docs/");
  await me.named("lead/tests").claim("add", "docs/api/", "--ttl", "1m");
  expect(await me.named("lead").later(2).claim("handoff", "docs/", "--to", "jc")).toSucceed();
  expect(await me.named("lead/tests").claim("list")).toExit(0, "your claim on docs/api/** had expired");
});

test("a handoff gives only what is held, warns of an unknown receiver, and reaches a session of a named worktree", async () => {
  const me = await solo();
  const lead = me.named("lead");
  await lead.claim("add", "src/**/*.ts", "docs/", "docs/a.md");
  expect((await lead.json("handoff", "docs/a.md", "--to", "kim")).claims).toHaveLength(1);
  await me.named("lead/tests").claim("add", "docs/api/");
  expect(await lead.claim("handoff", "src/auth/", "--to", "jc")).toExit(1, "partly outside");
  expect(await lead.claim("handoff", "docs/", "--to", "jc")).toBeRefusedBy("lead/tests");
  expect(await lead.claim("handoff", "src/", "--to", "dana")).toExit(0, "known are lead");
  expect(await me.holdings()).toEqual([
    "dana src/**/*.ts",
    "kim docs/a.md",
    "lead docs/**",
    "lead/tests docs/api/**",
  ]);
  await me.claim("whoami", "dana");
  expect((await claudeIn(me, "one").start()).context).toContain("lead handed src/**/*.ts to you");
  expect((await claudeIn(me, "two").start()).context).not.toContain("handed");
});

test("an unread ask goes when the holder gives up what it asks for, and no sooner", async () => {
  const me = await solo();
  const [sam, jc] = [me.named("sam"), me.named("jc")];
  const asksIn = ({ notices }) =>
    notices.filter(({ code }) => code === "asked").map(({ message }) => message);
  await sam.claim("add", "a.ts", "b.ts", "docs/");
  await jc.claim("ask", "a.ts");
  await jc.claim("ask", "b.ts");
  expect(asksIn(await sam.json("handoff", "a.ts", "--to", "jc"))).toEqual([expect.stringContaining("b.ts")]);
  await jc.claim("ask", "docs/a.md");
  expect(asksIn(await sam.json("release"))).toEqual([]);
});

test("releasing or renewing another's claim says whose claims one may change", async () => {
  const me = await solo();
  await me.named("sam").claim("add", "a.ts");
  for (const verb of ["release", "renew"]) {
    expect(await me.named("jc").json(verb, "a.ts")).toMatchObject({
      reason: "held",
      hints: [expect.stringContaining(`you are jc, and can ${verb} only your own claims`)],
    });
  }
});
