import { expect, test } from "vitest";
import { solo, team } from "../support/team.js";

const minutesLeft = ({ expiresAt }) => Math.round((Date.parse(expiresAt) - Date.now()) / 60_000);

test("adding what is held renews it, and only an explicit --ttl shortens it", async () => {
  const sam = (await solo()).named("sam");
  const [first] = (await sam.json("add", "a.ts", "--ttl", "1 day", "-m", "why")).claims;
  const [again] = (await sam.json("add", "A.ts")).claims;
  expect(again).toMatchObject({ id: first.id, note: "why", claimedAt: first.claimedAt, state: "live" });
  expect(minutesLeft(again)).toBe(24 * 60);
  expect(minutesLeft((await sam.json("renew", "--ttl", "1h30m")).claims[0])).toBe(90);
  expect(await sam.later(100).holdings()).toEqual([]);
  expect((await sam.later(100).json("list", "--expired")).claims).toMatchObject([{ state: "expired" }]);
  expect(minutesLeft((await sam.later(100).json("renew")).claims[0])).toBe(190);
  expect(await sam.claim("renew", "other.ts")).toExit(1, "sam holds nothing in other.ts");
});

test("releasing or forcing part of a claim carves it out, and the holder is told", async () => {
  const { sam, jc } = await team();
  await sam.claim("add", "src/**", "--except", "src/gen/**");
  await sam.claim("release", "src/ui/");
  expect(await jc.claim("add", "src/ui/a.ts", "src/gen/a.ts")).toSucceed();
  expect(await jc.claim("add", "src/db/", "--force")).toExit(1, "needs a note");
  expect(await jc.claim("add", "src/db/", "--force", "-m", "outage", "--except", "src/db/keep/")).toSucceed();
  expect(await jc.claim("release", "src/x.ts", "--force")).toSucceed();
  const { claims, notices } = await sam.json("list", "--mine");
  expect(claims).toMatchObject([
    { pattern: "src/**", except: ["src/gen/**", "src/ui/**", "src/db/**", "src/x.ts"] },
    { pattern: "src/db/keep/**" },
  ]);
  expect(notices.map(({ message }) => message)).toEqual([
    'jc took src/db/** from you: "outage"',
    "jc released your claim on src/x.ts",
  ]);
  expect((await sam.json("log", "src/db/a.ts")).events[1]).toMatchObject({
    action: "forced",
    agent: "jc",
    other: "sam",
  });
});

test("bad input gets one message with a hint and changes nothing", async () => {
  const me = await solo();
  for (const [args, words] of [
    [["a.ts", "--ttl", "90"], /has no unit\nhint: use s, m, h or d/],
    [["a.ts", "--ttl", "8d"], "from 1s to 7d"],
    [["a.ts", "--as", "a b"], "not an agent name"],
    [["a.ts", "-m", "x".repeat(1001)], "the limit is 1000"],
    [["a.ts", "../outside.ts"], "hint:"],
    [["a/", "--except", "a/"], "leaves nothing"],
    [["a.ts", "--branch", "a b"], "not a branch name"],
  ]) {
    expect(await me.claim("add", ...args)).toExit(1, words);
  }
  expect(await me.sh("git for-each-ref")).toBe("");
  expect(await me.in("..").claim("list")).toExit(1, "no git repository");
});

test.for([
  ["ENOSPC", "the disk is full"],
  ["EROFS", "cannot write here"],
])("%s in .git gets one message and changes nothing", async ([code, words]) => {
  const me = await solo();
  await me.claim("add", "a.ts");
  // Tests may run as root, whom no file mode stops, so the failure is put into the system call.
  me.write({
    "../fail.cjs": `require("fs").writeFileSync = () => {
      throw Object.assign(new Error("${code}: cannot write"), { code: "${code}" });
    };`,
  });
  const failing = me.with({ NODE_OPTIONS: `--require ${me.path("../fail.cjs")}` });
  expect(await failing.claim("add", "b.ts")).toExit(1, words);
  expect(await failing.holdings()).toHaveLength(1);
});
