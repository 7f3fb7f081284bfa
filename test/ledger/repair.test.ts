import { expect, test } from "vitest";
import { LEDGER, metaOf, serverHook, tamper } from "../support/remote.js";
import { team } from "../support/team.js";

test("after a mirror push deletes the ledger, syncs restore the live claims and no released one", async () => {
  const { sam, jc, join } = await team();
  const kim = await join("kim");
  await sam.claim("add", "kept.ts", "released.ts");
  await jc.claim("add", "jc.ts");
  await sam.claim("release", "released.ts");
  await kim.sh("git push -q --mirror");
  expect(await jc.claim("sync")).toExit(0, "has been restored");
  expect(await sam.claim("sync")).toExit(0, "has been restored");
  expect(await kim.holdings()).toEqual(["jc jc.ts", "sam kept.ts"]);
  expect(await jc.claim("sync")).toPassInSilence();
  const { events } = await kim.json("log");
  expect(events.map(({ action }) => action).sort()).toEqual([
    "claimed",
    "claimed",
    "released",
    "repaired",
    "repaired",
  ]);
});

test("a rewound ledger gets back what it lost, keeps what was granted since, and tells who lost out", async () => {
  const { sam, jc, remote } = await team();
  await sam.claim("add", "released.ts");
  const early = await remote.sh(`git rev-parse ${LEDGER}`);
  await sam.claim("release");
  await sam.claim("add", "kept.ts", "src/**");
  await remote.sh(`git update-ref ${LEDGER} ${early}`);
  await jc.claim("add", "src/a.ts");
  expect(await sam.named("kim").claim("check", "kept.ts")).toBeRefusedBy("sam");
  expect(await sam.claim("sync")).toExit(0, "you no longer hold src/**");
  expect(await jc.holdings()).toEqual(["jc src/a.ts", "sam kept.ts"]);
});

test("work done without the remote joins its ledger when the remote is switched on", async () => {
  const { sam, jc } = await team();
  await jc.claim("add", "both.ts", "jc.ts");
  await sam.sh("git config claim.remote none");
  await sam.claim("add", "both.ts", "sam.ts");
  await sam.sh("git config --unset claim.remote");
  expect(await sam.claim("add", "more.ts")).toExit(0, /restored[\s\S]*|no longer hold both\.ts/);
  expect(await jc.holdings()).toEqual(["jc both.ts", "jc jc.ts", "sam more.ts", "sam sam.ts"]);
});

test("the chain restarts at 500 commits with its state and log, or goes on if the host refuses", async () => {
  const { sam, jc, remote } = await team();
  const age = async () =>
    tamper(remote, { "meta.json": JSON.stringify({ ...(await metaOf(remote)), depth: 500 }) });
  await sam.claim("add", "a.ts");
  await jc.claim("list");
  await age();
  await sam.claim("add", "b.ts");
  expect(await remote.sh(`git rev-list --count ${LEDGER}`)).toBe("1");
  expect(await jc.claim("sync")).toPassInSilence();
  await age();
  serverHook(remote, "update", "git merge-base --is-ancestor $2 $3");
  expect(await jc.claim("add", "c.ts")).toSucceed();
  expect(await remote.sh(`git rev-list --count ${LEDGER}`)).toBe("3");
  expect((await sam.json("log")).events.flatMap(({ patterns }) => patterns)).toEqual([
    "c.ts",
    "b.ts",
    "a.ts",
  ]);
  expect((await sam.json("log", "b.ts")).events).toMatchObject([{ agent: "sam", action: "claimed" }]);
});

test("receipts and long expired claims leave the tree", async () => {
  const { sam, remote } = await team();
  await sam.claim("add", "a.ts");
  await sam.later(8 * 24 * 60).claim("add", "b.ts");
  const files = await remote.sh(`git ls-tree -r --name-only ${LEDGER} | cut -d/ -f1`);
  expect(files.split("\n")).toEqual(["claims", "meta.json", "ops"]);
});

test("a restored claim does not cover a file that was shared while the ledger lacked it", async () => {
  const { sam, jc, remote } = await team();
  await sam.claim("add", "app/**");
  await remote.sh(`git update-ref -d ${LEDGER}`);
  await jc.claim("policy", "shared", "app/package.json");
  expect(await sam.claim("sync")).toExit(0, "your claim no longer covers it");
  expect((await jc.json("list")).claims).toMatchObject([{ owner: "sam", except: ["app/package.json"] }]);
});
