import { existsSync, realpathSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import type { Answer, ClientEvent } from "../clients/event.js";
import { type Location, locate } from "../git/location.js";
import type { Environment } from "../git/run.js";
import { statePath } from "../local/files.js";
import { identify } from "../local/identity.js";
import { endSession, startSession } from "../local/sessions.js";
import { guardEdit } from "./guard-edit.js";
import { realLocation } from "./real-location.js";
import { noticeLine, refusalLines } from "./report.js";

export interface HookOptions {
  readonly env: Environment;
  /** The hook comes from the user's own settings, and so fires in every repository. */
  readonly everywhere: boolean;
}

/** The one decision behind every client's hook. */
export async function answerEvent(event: ClientEvent, { env, everywhere }: HookOptions): Promise<Answer> {
  const { kind, session } = event;
  const applies = (location: Location): boolean => !everywhere || existsSync(statePath(location));
  if (kind !== "before-tool") {
    const location = locate(realLocation(resolve(event.cwd)));
    if (session && location && applies(location))
      (kind === "session-start" ? startSession : endSession)(location, session);
    return {};
  }
  const lines: string[] = [];
  for (const { location, paths } of byCheckout(event)) {
    if (!applies(location)) continue;
    const result = await guardEdit(location, identify(location, { env, session }), env, paths);
    lines.push(...result.notices.map(noticeLine));
    if (!result.ok) return { denial: [...refusalLines(result), ...lines].join("\n") };
  }
  return { context: lines.join("\n") };
}

/** A subagent may work in another worktree than its client's folder, so each file finds its own. */
function byCheckout({ cwd, writes }: ClientEvent): { location: Location; paths: string[] }[] {
  const groups = new Map<string, { location: Location; paths: string[] }>();
  const named = writes.map((path) => realLocation(resolve(cwd, path)));
  // A write through a symlink changes its target.
  for (const file of new Set([
    ...named,
    ...named.filter(existsSync).map((path) => realpathSync.native(path)),
  ])) {
    const location = locate(dirname(file));
    const path = location && relative(location.root, file).replaceAll(sep, "/");
    if (!location || !path || /^\.git(\/|$)/.test(path)) continue;
    groups.set(location.root, { location, paths: [...(groups.get(location.root)?.paths ?? []), path] });
  }
  return [...groups.values()];
}
