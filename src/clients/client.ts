/** One item that `install` adds to a list in a client's JSON settings. */
export interface SettingsEntry {
  /** The keys that lead to the list. */
  readonly path: readonly string[];
  readonly item: unknown;
}

export interface SettingsFile {
  /** A `shared` file is committed with this worktree; a `personal` one is in the main checkout, ignored. */
  readonly scope: "shared" | "personal";
  readonly path: string;
}

/** What `install --for` needs to know about an agent client. */
export interface Client {
  readonly name: string;
  readonly projectFiles: readonly SettingsFile[];
  /** The user's own settings: `file` in the folder that `variable` names, else in `~/folder`. */
  readonly userFile: { readonly variable: string; readonly folder: string; readonly file: string };
  /** The top-level setting that turns every hook off. */
  readonly offSwitch: string;
  entries(command: string): SettingsEntry[];
}

/** The same on every machine, and harmless without the product: some clients deny on any other exit code. */
export function hookCommand({ name }: Client, user: boolean): string {
  return `command -v git-claim >/dev/null && git-claim hook ${name}${user ? " --user" : ""}; exit 0`;
}
