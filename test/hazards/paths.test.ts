import { expect, test } from "vitest";
import { solo } from "../support/team.js";

test("every spelling of a path is the same claim, in any letter case", async () => {
  const sam = (await solo({ "src/a.ts": "" })).named("sam");
  await sam.sh("ln -s repo ../link");
  await sam.in("src").claim("add", "a.ts");
  await sam.claim("add", "./src/a.ts", sam.path("src/a.ts"), sam.path("../link/src/a.ts"));
  await sam.in("../link/src").claim("add", "a.ts");
  expect(await sam.holdings()).toEqual(["sam src/a.ts"]);
  expect(await sam.named("jc").claim("add", "SRC/A.ts")).toBeRefusedBy("sam");
});

test("deleted and future files can be claimed and released, whatever they have become", async () => {
  const sam = (await solo({ "old.ts": "" })).named("sam");
  await sam.sh("git rm -q old.ts");
  expect(await sam.claim("add", "old.ts", "new.ts", "Makefile")).toExit(0, "no file matches");
  sam.write({ Makefile: "" });
  expect(await sam.claim("release", "old.ts", "new.ts", "Makefile")).toSucceed();
  expect(await sam.holdings()).toEqual([]);
});

test("brackets and parentheses are literal, and dotfiles and odd names are covered", async () => {
  const sam = (await solo()).named("sam");
  const jc = sam.named("jc");
  await sam.claim(
    "add",
    "app/(shop)/**",
    "app/[...slug]/**",
    "app/[user-id]/**",
    "app/[id]/page.tsx",
    "src/**",
  );
  const held = [
    "app/(shop)/a.ts",
    "app/[...slug]/a.ts",
    "app/[user-id]/a.ts",
    "app/[id]/page.tsx",
    "src/.env",
    "src/a\nb",
  ];
  const { conflicts } = await jc.json("check", ...held, "app/shop/a.ts", "app/i/page.tsx", "app/s/a.ts");
  expect(conflicts.map(({ path }) => path)).toEqual(held);
});

test("overlap is exact, and a refusal shows a real file if there is one", async () => {
  const sam = (await solo({ "src/auth/index.ts": "" })).named("sam");
  const jc = sam.named("jc");
  await sam.claim("add", "packages/*/docs/**", "src/*.ts", "src/*/index.ts", "lib/**/*.ts");
  expect(await jc.claim("add", "packages/*/src/**", "lib/**/*.md")).toSucceed();
  expect((await jc.json("add", "src/auth*")).conflicts[0].path).toMatch(/^src\/auth.*\.ts$/);
  expect((await jc.json("add", "src/auth/*")).conflicts[0].path).toBe("src/auth/index.ts");
});
