import type { ClaimError } from "../errors.js";

/** Something that turns protection off. Both texts are safe to print; the fix may have several lines. */
export interface Finding {
  readonly code: string;
  readonly message: string;
  readonly fix: string;
}

export function findingOf({ code, message, hint }: ClaimError): Finding {
  return { code, message, fix: hint };
}

export function inactive(client: { readonly name: string }, cause: string, fix: string): Finding {
  return { code: "client-inactive", message: `the ${client.name} hook ${cause}`, fix };
}
