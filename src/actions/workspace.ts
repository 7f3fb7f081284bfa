import { sessionsIn } from "../clients/session.js";
import { currentBranch } from "../git/refs.js";
import { gitUser, openRepository, type Repository } from "../git/repository.js";
import type { Environment } from "../git/run.js";
import { machineName } from "../local/checkout.js";
import { type Identity, identify, type Session } from "../local/identity.js";
import { endedSessions, innermostSession } from "../local/sessions.js";
import type { Actor } from "../rules/operation.js";
import { realLocation } from "./real-location.js";

/** How a front end was called. */
export interface Invocation {
  readonly cwd: string;
  readonly env: Environment;
  readonly as?: string | undefined;
  /** The session that a client's payload names. Without it, the environment's. */
  readonly session?: Session | undefined;
  readonly interactive?: boolean;
}

/** What every action starts from: a repository, a folder in it, and who is asking. */
export interface Workspace {
  readonly repo: Repository;
  readonly root: string;
  readonly cwd: string;
  /** Worked out on first use, since a server or a CI job needs none. */
  readonly me: Identity;
}

export async function openWorkspace({ cwd, env, as, session, interactive }: Invocation): Promise<Workspace> {
  const repo = await openRepository({ root: cwd, env, interactive: interactive ?? false });
  let me: Identity | undefined;
  return {
    repo,
    root: repo.root,
    cwd: realLocation(cwd),
    get me(): Identity {
      me ??= identify(repo, { env, as, session: session ?? innermostSession(repo, sessionsIn(env)) });
      return me;
    },
  };
}

/** The asker as the ledger records them. */
export async function actorOf({ repo, me }: Workspace): Promise<Actor> {
  return {
    id: me.id,
    alias: me.alias,
    checkout: me.checkout?.id,
    inherits: endedSessions(repo, me),
    machine: machineName(repo.env),
    email: gitUser(repo).email.slice(0, 200),
    branch: await currentBranch(repo),
  };
}
