import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/team.js";

test("the README's trial ends in the refusal that it shows", async () => {
  const readme = readFileSync("README.md", "utf8");
  const [, trial, shown] = /## Try it\n.*?```sh\n(.*?)```.*?```text\n(.*?)```/s.exec(readme);
  const run = await sandbox().run("sh", ["-ec", trial]);
  expect(run).toBeRefusedBy("sam");
  const timeless = (text) => text.replace(/for \d.* left/, "");
  expect(timeless(run.stderr)).toContain(timeless(shown));
});

test("the demo shows a grant, two refusals, a commit and a takeover", async () => {
  const demo = await sandbox().run("node", [resolve("scripts/demo.js")]);
  expect(demo).toPassInSilence();
  expect(demo.stdout).toMatch(
    /claimed src\/auth\/\*\*.*refused: .*held by sam.*refused: .*held by sam.*\] Fix rounding.*jc +took-over +docs/s,
  );
});
