import { ClaimError } from "../errors.js";
import { submit } from "../ledger/submit.js";
import { CHOICES, type ChoiceKey, choiceOf, POLICIES } from "../rules/policy.js";
import { quoted } from "../text.js";
import { consult } from "./consult.js";
import type { PolicyResult } from "./results.js";
import { actorOf, type Workspace } from "./workspace.js";

export interface PolicyOptions {
  readonly key?: string | undefined;
  readonly values?: readonly string[] | undefined;
  readonly unset?: boolean | undefined;
}

const KEYS = Object.keys(CHOICES) as ChoiceKey[];

/** Shows the team's rules, after setting or unsetting one if asked to. */
export async function policy(
  workspace: Workspace,
  { key: typed, values = [], unset }: PolicyOptions,
): Promise<PolicyResult> {
  const { repo, me } = workspace;
  const key = typed === undefined ? undefined : readKey(typed);
  if (unset && (!key || values.length > 0)) {
    throw new ClaimError(
      "bad-usage",
      "--unset takes one key and no value",
      "as in: git claim policy intents --unset",
    );
  }
  const changing = key && (unset || values.length > 0);
  const outcome = changing
    ? await submit(repo, {
        kind: "set-policy",
        by: await actorOf(workspace),
        key,
        values: unset ? [] : readValues(key, values),
      })
    : undefined;
  const { snapshot, notices } = await consult(repo, { fetch: !changing });
  const policies = snapshot.all(POLICIES);
  const inForce = (key ? [key] : KEYS).map((name) => [name, choiceOf(policies, name)]);
  return {
    ok: true,
    policy: Object.fromEntries(inForce),
    agent: me.id,
    notices: [...notices, ...(outcome?.notices ?? [])],
  };
}

function readKey(typed: string): ChoiceKey {
  const key = KEYS.find((known) => known === typed.toLowerCase());
  if (key) return key;
  throw new ClaimError(
    "bad-usage",
    `there is no policy ${quoted(typed, 40)}`,
    `the policies are ${KEYS.join(", ")}`,
  );
}

function readValues(key: ChoiceKey, typed: readonly string[]): string[] {
  const value = CHOICES[key].find((choice) => choice === typed.join(" ").toLowerCase());
  if (value) return [value];
  throw new ClaimError(
    "bad-usage",
    `${key} cannot be ${quoted(typed.join(" "), 40)}`,
    `it takes one of ${CHOICES[key].join(", ")}`,
  );
}
