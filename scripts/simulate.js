// Counts the merge conflicts of 6 agents who do 60 overlapping tasks, without claims and with them.
import { mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { simulate } from "./simulation.js";

const SIZE = { seed: 4, agents: 6, tasks: 60, files: 12 };

const home = realpathSync(mkdtempSync(join(tmpdir(), "git-claim-simulation-")));
const env = { HOME: home, PATH: home + delimiter + process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
try {
  symlinkSync(fileURLToPath(new URL("../dist/bin.cjs", import.meta.url)), join(home, "git-claim"));
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Agent\nemail = agent@example.com\n");
  for (const withClaims of [false, true]) {
    const dir = mkdtempSync(join(home, "run-"));
    const { conflicts, landed, updates } = await simulate({ ...SIZE, dir, env, withClaims });
    const label = withClaims ? "with claims" : "without claims";
    console.log(`${label}: ${conflicts} conflicts, ${landed} tasks landed, ${updates} updates of a base`);
    if (withClaims ? conflicts > 0 : conflicts === 0) process.exitCode = 1;
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
