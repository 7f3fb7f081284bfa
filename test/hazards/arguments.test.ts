import { expect, test } from "vitest";
import { solo } from "../support/team.js";

test("what follows -- is a pattern, and never means everything", async () => {
  const sam = (await solo({ "a.ts": "", "b.ts": "", "--json": "" })).named("sam");
  await sam.claim("add", "a.ts", "b.ts");
  expect(await sam.claim("release", "--", "a.ts")).toSucceed();
  expect((await sam.claim("add", "--", "--json")).stdout).toMatch(/^claimed --json /);
  expect(await sam.holdings()).toEqual(["sam --json", "sam b.ts"]);
});

test("arguments stay as they were typed", async () => {
  const names = ["1.10", "0x10", "1e3", "007", "help", "true", "'quoted'"];
  const sam = (await solo(Object.fromEntries([...names, "other"].map((name) => [name, ""])))).named("sam");
  const { claims } = await sam.json(
    "add",
    "-m",
    "1.50",
    "--literal",
    "true",
    ...names.filter((n) => n !== "true"),
  );
  expect(claims.map(({ pattern }) => pattern).sort()).toEqual(names.toSorted());
  expect(claims[0].note).toBe("1.50");
  expect((await sam.json("add", "other", "-m", '--help "me"')).claims[0].note).toBe('--help "me"');
});

test("only an empty command means list", async () => {
  const sam = (await solo({ "a.ts": "" })).named("sam");
  await sam.claim("add", "a.ts");
  const typo = await sam.claim("relase", "a.ts");
  expect(typo).toExit(1, /"relase" is not a command.*did you mean `release`/s);
  expect(typo.stdout).toBe("");
  expect(await sam.claim("")).toExit(1, "is not a command");
  expect(await sam.claim("--force", "release")).toExit(1, "must come after a command");
  expect((await sam.claim()).stdout).toMatch(/a\.ts +sam/);
});

test("a repeatable flag takes one value, and a word after it is an error", async () => {
  const sam = (await solo({ "src/gen/a.ts": "", "src/gen/b.ts": "", "src/c.ts": "" })).named("sam");
  const unquoted = await sam.run("sh", ["-c", "git claim add src --except src/gen/*"]);
  expect(unquoted).toExit(1, /"src\/gen\/b\.ts" follows --except/);
  expect(await sam.holdings()).toEqual([]);
  const { claims } = await sam.json("add", "--except", "src/gen/a.ts", "--except=src/gen/b.ts", "src");
  expect(claims).toMatchObject([{ pattern: "src/**", except: ["src/gen/a.ts", "src/gen/b.ts"] }]);
});
