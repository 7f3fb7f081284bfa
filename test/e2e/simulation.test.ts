import { expect, test } from "vitest";
import { simulate } from "../../scripts/simulation.js";
import { sandbox } from "../support/team.js";

test("agents who wait, update when told and release when landed meet none of the conflicts that others do", async () => {
  const run = (withClaims) => {
    const { dir, env } = sandbox();
    return simulate({ dir, env, seed: 4, agents: 3, tasks: 3, files: 1, withClaims });
  };
  const [without, withClaims] = await Promise.all([run(false), run(true)]);
  expect(without.conflicts).toBeGreaterThan(0);
  expect(withClaims).toEqual({ conflicts: 0, landed: 3, updates: 2 });
});
