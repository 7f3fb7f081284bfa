import type { LedgerRecord, Table } from "./state.js";

/** A rule for the whole team. Its id is its key. */
export interface PolicyRecord extends LedgerRecord {
  readonly values: readonly string[];
}

export const POLICIES: Table<PolicyRecord> = { folder: "policies", key: () => "" };

/** The policies that take one of a few words. The first is the default. */
export const CHOICES = {
  intents: ["auto", "refuse-once", "advise", "off"],
} as const;

export type ChoiceKey = keyof typeof CHOICES;

/** A word from a newer release counts as the default. */
export function choiceOf<K extends ChoiceKey>(
  policies: readonly PolicyRecord[],
  key: K,
): (typeof CHOICES)[K][number] {
  const value = policies.find(({ id }) => id === key)?.values[0];
  return CHOICES[key].find((choice) => choice === value) ?? CHOICES[key][0];
}
