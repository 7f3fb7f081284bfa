import { isNewsTo } from "../../local/intents.js";
import { fold } from "../../patterns/fold.js";
import { prefixesOf } from "../../patterns/prefix.js";
import type { Intent } from "../../rules/intent.js";
import { listed, quoted, shown, spanOf } from "../../text.js";
import type { Notice } from "../results.js";
import type { Scene } from "./announcing.js";

/** Another agent's intent, and those of some paths that it has announced too. */
export interface Crossing {
  readonly intent: Intent;
  readonly paths: readonly string[];
}

/** An announced folder stands for the files in it. */
export function crossings({ others }: Pick<Scene, "others">, paths: readonly string[]): Crossing[] {
  const asked = others.length > 0 ? paths.map((path) => ({ path, prefixes: prefixesOf(path) })) : [];
  return others.flatMap((intent) => {
    const announced = new Set(intent.paths.map(fold));
    const inside = (path: string): boolean =>
      [...announced].some((other) => other.startsWith(`${fold(path)}/`));
    const shared = asked.filter(
      ({ path, prefixes }) =>
        prefixes.some((prefix) => announced.has(prefix)) || (!path.includes(".") && inside(path)),
    );
    return shared.length > 0 ? [{ intent, paths: shared.map(({ path }) => path) }] : [];
  });
}

/** The crossings that the agent has not been told of. From now on it has. */
export function newCrossings(scene: Scene, paths: readonly string[]): Crossing[] {
  return crossings(scene, paths).flatMap(({ intent, paths: shared }) => {
    const untold = shared.filter((path) => isNewsTo(scene.location, scene.me.id, intent.owner, path));
    return untold.length > 0 ? [{ intent, paths: untold }] : [];
  });
}

export function crossingNotice(scene: Scene, { intent, paths }: Crossing): Notice {
  const message = `${shown(intent.owner)} is also working on ${listed(paths)} ${circumstances(scene, intent)}`;
  return { code: "intent-overlap", message };
}

export function workNotice(scene: Scene, intent: Intent): Notice {
  const what = intent.paths.length > 0 ? ` on ${listed(intent.paths.toReversed())}` : "";
  return {
    code: "intent",
    message: `${shown(intent.owner)} is working${what} ${circumstances(scene, intent)}`,
  };
}

function circumstances({ place }: Scene, { place: theirs, machine, task, updatedAt }: Intent): string {
  const where = theirs === place ? "in this checkout" : `in another checkout on ${shown(machine, 60)}`;
  return `${where} (${task && `task ${quoted(task)}, `}${spanOf(Date.now() - Date.parse(updatedAt))} ago)`;
}
