import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { CLAUDE } from "../clients/claude-settings.js";
import { type Client, hookCommand, type SettingsEntry } from "../clients/client.js";
import { ClaimError, systemCode } from "../errors.js";
import type { Repository } from "../git/repository.js";
import type { Environment } from "../git/run.js";
import { statePath } from "../local/files.js";
import { quoted, shown } from "../text.js";

export const CLIENTS: readonly Client[] = [CLAUDE];

/** One file of a client's settings, and what belongs in it. */
export interface Target {
  readonly client: Client;
  readonly scope: "shared" | "personal" | "user";
  readonly file: string;
  readonly entries: readonly SettingsEntry[];
  /** Where the file's text from before `install` is remembered. */
  readonly memo: string;
  /** The line that keeps a personal file out of commits. */
  readonly exclude?: string;
}

/** Reads lists such as `claude,codex`. */
export function clientsNamed(lists: readonly string[]): Client[] {
  const names = new Set(lists.flatMap((list) => list.split(",")).map((name) => name.trim().toLowerCase()));
  return [...names].map((name) => {
    const client = CLIENTS.find((known) => known.name === name);
    if (client) return client;
    const hint = `--for takes: ${CLIENTS.map((known) => known.name).join(", ")}`;
    throw new ClaimError("bad-usage", `${quoted(name)} is not a known client`, hint);
  });
}

export function projectTargets(repo: Repository, client: Client): Target[] {
  if (repo.bare) return [];
  const main = basename(repo.commonDir) === ".git" ? dirname(repo.commonDir) : repo.root;
  return client.projectFiles.map(({ scope, path }) => {
    const personal = scope === "personal";
    return {
      client,
      scope,
      file: join(personal ? main : repo.root, path),
      entries: client.entries(hookCommand(client, false)),
      memo: statePath(
        personal ? repo : { commonDir: repo.gitDir },
        "before-install",
        encodeURIComponent(path),
      ),
      ...(personal ? { exclude: `/${path}` } : {}),
    };
  });
}

export function userTarget(env: Environment, client: Client): Target {
  const { variable, folder, file } = client.userFile;
  const path = resolve(env[variable] || join(env.HOME || homedir(), folder), file);
  const entries = client.entries(hookCommand(client, true));
  return { client, scope: "user", file: path, entries, memo: `${path}.before-claim` };
}

/** Hands a file's text (undefined if absent) to `use`, and blames the file for what cannot be parsed. */
export function withSettings<T>(file: string, use: (text: string | undefined) => T): T {
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    return use(existsSync(file) ? decoder.decode(readFileSync(file)) : undefined);
  } catch (error) {
    const known = { ERR_ENCODING_INVALID_ENCODED_DATA: "it is not saved as UTF-8", EISDIR: "it is a folder" };
    const cause =
      error instanceof SyntaxError ? error.message : known[systemCode(error) as keyof typeof known];
    if (!cause) throw error;
    throw new ClaimError("bad-client-settings", `cannot use ${shown(file)}: ${cause}`, "correct that file");
  }
}
