import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { intercepted, LEDGER, serverHook, until } from "../support/remote.js";
import { solo, team } from "../support/team.js";

test.concurrent("an add that a paused lock holder had read does not come back after its release", async () => {
  const { sam } = await team();
  await sam.claim("add", "first.ts");
  const slow = intercepted(sam, "push", { before: "pause" });
  const adding = slow.agent.claim("add", "x.ts");
  await slow.paused();
  adding.child.kill("SIGSTOP");
  expect(await sam.claim("sync")).toSucceed();
  expect(await sam.holdings()).toContain("sam x.ts");
  await sam.claim("release", "x.ts");
  adding.child.kill("SIGCONT");
  slow.resume();
  expect(await adding).toSucceed();
  expect(await sam.holdings()).toEqual(["sam first.ts"]);
});

test.concurrent("an add that a stalled holder's push refused is not granted behind its caller's back", async () => {
  const { sam, jc } = await team();
  await jc.claim("add", "x.ts");
  await sam.claim("sync");
  // The outbox already holds a refused add when the holder reads it, but that add's caller is asleep.
  await sam.sh("mkdir .git/claim/outbox.lock");
  const refused = sam.named("kim").claim("add", "x.ts");
  await until(async () => (await sam.run("ls", [".git/claim/outbox"])).stdout.endsWith(".json\n"));
  refused.child.kill("SIGSTOP");
  await sam.sh("rm -rf .git/claim/outbox.lock");
  const slow = intercepted(sam, "push", { after: "pause" });
  const holding = slow.agent.claim("add", "y.ts");
  await slow.paused();
  holding.child.kill("SIGSTOP");
  await jc.claim("release");
  await sam.claim("sync");
  expect(await jc.holdings()).toEqual(["sam y.ts"]);
  for (const { child } of [holding, refused]) child.kill("SIGCONT");
  slow.resume();
  expect([(await holding).code, (await refused).code]).toEqual([0, 0]);
  expect(await jc.holdings()).toEqual(["kim x.ts", "sam y.ts"]);
});

test.concurrent("a slow fetch does not move the local ledger back", async () => {
  const { sam, jc } = await team();
  await jc.claim("add", "a.ts");
  const slow = intercepted(sam, "fetch", { after: "pause" });
  const checking = slow.agent.claim("check", "b.ts");
  await slow.paused();
  await sam.named("kim").claim("add", "b.ts");
  const newest = await sam.sh(`git rev-parse ${LEDGER}`);
  slow.resume();
  expect(await checking).toBeRefusedBy("kim");
  expect(await sam.sh(`git rev-parse ${LEDGER}`)).toBe(newest);
});

test.concurrent("locks that killed processes left behind do not leave the clone stuck", async () => {
  const me = await solo();
  await me.claim("add", "a.ts");
  await me.sh(
    `mkdir .git/claim/outbox.lock; touch -t 202001010000 .git/claim/outbox.lock; : >.git/${LEDGER}.lock`,
  );
  expect(await me.claim("add", "b.ts")).toSucceed();
  expect(await me.holdings()).toHaveLength(2);
});

test.concurrent.for(["local", "remote"])(
  "a %s ledger survives losing a fresh blob before the ref moves",
  async (mode) => {
    const me = mode === "local" ? await solo() : (await team()).sam;
    const lose =
      "rm -f $(grep -rlZ '' .git/objects/?? | xargs -0 ls -tr | while read f; do o=$(echo $f | cut -d/ -f3- | tr -d /); git cat-file -p $o | grep -q '\"pattern\"' && echo $f; done)";
    const racing = intercepted(me, `update-ref --no-deref ${LEDGER}`, { before: lose });
    expect(await racing.agent.claim("add", "a.ts")).toSucceed();
    expect(await me.git("fsck")).toSucceed();
    await me.sh("rm .git/claim/snapshot");
    expect(await me.holdings("--no-fetch")).toHaveLength(1);
  },
);

test.concurrent.for(["local", "remote"])(
  "a %s claim survives a pruning gc just before it is published",
  async (mode) => {
    const me = mode === "local" ? await solo() : (await team()).sam;
    const racing = intercepted(me, mode === "local" ? "update-ref" : "push", {
      before: "git gc -q --prune=now",
    });
    expect(await racing.agent.claim("add", "a.ts")).toSucceed();
    expect(await me.git("fsck")).toSucceed();
  },
);

test.concurrent("a push whose reply is lost is reported as granted, and applied once", async () => {
  const { sam, remote } = await team();
  const deaf = intercepted(sam, "push", { after: "exit 128" });
  const { claims } = await deaf.agent.json("add", "a.ts");
  expect(claims.map(({ pattern }) => pattern)).toEqual(["a.ts"]);
  expect(await remote.sh(`git rev-list --count ${LEDGER}`)).toBe("1");
});

test.concurrent("a claim that lands after its caller was interrupted is taken back", async () => {
  const { sam, jc } = await team();
  const slow = intercepted(sam, "push", { after: "pause" });
  const adding = slow.agent.claim("add", "a.ts");
  await slow.paused();
  adding.child.kill("SIGINT");
  await adding;
  expect(await jc.holdings()).toEqual(["sam a.ts"]);
  await sam.claim("sync");
  expect(await jc.holdings()).toEqual([]);
});

test.concurrent("taking back an interrupted add spares a claim that a second add was granted", async () => {
  const { sam, jc } = await team();
  const slow = intercepted(sam, "push", { after: "pause" });
  const first = slow.agent.claim("add", "a.ts");
  await slow.paused();
  const second = sam.claim("add", "a.ts");
  await until(
    () => readdirSync(sam.path(".git/claim/outbox")).filter((f) => f.endsWith(".json")).length === 2,
  );
  first.child.kill("SIGINT");
  await first;
  expect(await second).toSucceed();
  await sam.claim("sync");
  expect(await jc.claim("add", "a.ts")).toBeRefusedBy("sam");
});

test.concurrent("operations that wait in one clone share a push", async () => {
  const { sam, remote } = await team();
  serverHook(remote, "pre-receive", "echo >>pushes; until [ -e go ]; do sleep 0.02; done");
  const first = sam.claim("add", "first.ts");
  await until(() => readdirSync(remote.dir).includes("pushes"));
  const rest = ["a", "b", "c"].map((name) => sam.named(name).claim("add", name === "a" ? "a.ts" : "same.ts"));
  await until(
    () => readdirSync(sam.path(".git/claim/outbox")).filter((f) => f.endsWith(".json")).length === 4,
  );
  remote.write({ go: "" });
  expect((await Promise.all([first, ...rest])).map((run) => run.code).sort()).toEqual([0, 0, 0, 2]);
  expect(remote.read("pushes")).toBe("\n\n");
});
