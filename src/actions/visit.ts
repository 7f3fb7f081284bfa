import type { Location } from "../git/location.js";
import type { Environment } from "../git/run.js";
import type { Identity } from "../local/identity.js";

/** A tool call, as it concerns one checkout. */
export interface Visit {
  readonly location: Location;
  readonly me: Identity;
  readonly env: Environment;
  /** The files that it writes there, from the checkout's root. */
  readonly paths: readonly string[];
  /** Its shell command, which may write more than `paths`. */
  readonly command: string | undefined;
}
