import type { Client } from "../clients/client.js";
import { asClaimError } from "../errors.js";
import type { Repository } from "../git/repository.js";
import type { Environment } from "../git/run.js";
import { shown } from "../text.js";
import { hasEntry, settingIn } from "./entries.js";
import { foundOnPath, scriptAt } from "./files.js";
import { type Finding, findingOf } from "./finding.js";
import { projectTargets, type Target, userTarget, withSettings } from "./settings-files.js";

/** A client's settings, from the weakest to the one that has the last word. */
export function targetsOf(repo: Repository | undefined, env: Environment, client: Client): Target[] {
  return [userTarget(env, client), ...(repo ? projectTargets(repo, client) : [])];
}

export function isInstalledIn({ file, client }: Target): boolean {
  return scriptAt(file).includes(`claim hook ${client.name}`);
}

/** Why a client's installed hook would not guard its edits. */
export function clientFindings(repo: Repository | undefined, env: Environment, client: Client): Finding[] {
  const targets = targetsOf(repo, env, client);
  if (!targets.some(isInstalledIn)) return [];
  try {
    return [...causes(client, targets, env)].map(([cause, fix]) => ({
      code: "client-inactive",
      message: `the ${client.name} hook ${cause}`,
      fix,
    }));
  } catch (error) {
    return [findingOf(asClaimError(error))];
  }
}

function* causes(client: Client, targets: Target[], env: Environment): Generator<[string, string]> {
  const read = <T>({ file }: Target, use: (text: string) => T): T =>
    withSettings(file, (text) => use(text ?? ""));
  const complete = targets.filter((target) =>
    read(target, (text) => target.entries.every((entry) => hasEntry(text, entry))),
  );
  const install = `git claim install --for ${client.name}`;
  if (complete.length === 0) yield ["is missing for some events", install];
  else if (complete.every(({ scope }) => scope === "shared") && targets.some(({ exclude }) => exclude)) {
    yield ["is not loaded when the client starts in a subfolder", install];
  }
  const off = (target: Target): unknown => read(target, (text) => settingIn(text, client.offSwitch));
  const deciding = targets.findLast((target) => off(target) !== undefined);
  if (deciding && off(deciding) === true) {
    yield [`is turned off by ${client.offSwitch}`, `remove that setting from ${shown(deciding.file)}`];
  }
  if (!foundOnPath("git-claim", env)) {
    yield ["does nothing, because git-claim is not on PATH", "install git-claim globally, or add it to PATH"];
  }
}
