import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { Agent } from "../support/agent.js";

/** Makes `git-claim/` in the agent's folder a repository of this project's files as they are now. */
export async function copyProject(outside) {
  const listing = execFileSync("git", ["ls-files", "-zco", "--exclude-standard"], { encoding: "utf8" });
  for (const file of listing.split("\0").filter(existsSync)) cpSync(file, outside.path("git-claim", file));
  await outside.in("git-claim").sh("git init -q && git add -A && git commit -qm copy");
}

/** A shell with the machine's npm, its cache and its registry, but a global prefix of its own. */
export function npmUser(outside) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(cache|registry|userconfig)$)|GIT_|NODE_ENV$)/i.test(name),
  );
  return new Agent(outside.dir, {
    ...Object.fromEntries(inherited),
    npm_config_prefix: outside.path("prefix"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
}

/** The same agent, with what `npmUser` installed as the only git-claim on the PATH. */
export async function withInstalled(agent, outside) {
  await outside.sh('mkdir -p tools && ln -sf "$(command -v node)" "$(command -v git)" tools');
  return agent.with({ PATH: `${outside.path("prefix/bin")}:${outside.path("tools")}:/usr/bin:/bin` });
}
