// npm runs this after `npm install` in a clone, before `npm pack`, and when it installs from a git URL.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { dirname, join } from "node:path";

await import("./tools.js");
await import("./build.js");
removeDoomedLink();

/**
 * `npm install -g git+URL` first links the global package to a temporary clone, then unpacks the
 * real package through that link, and then deletes the clone. An empty folder gives it a place to stay.
 */
function removeDoomedLink() {
  const { npm_config_global: global, npm_config_global_prefix: prefix } = process.env;
  const clone = realpathSync(dirname(import.meta.dirname));
  if (global !== "true" || !prefix || !/[\\/]_cacache[\\/]tmp[\\/]git-clone[^\\/]*$/.test(clone)) return;
  const link = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "git-claim");
  if (!existsSync(link) || realpathSync(link) !== clone) return;
  unlinkSync(link);
  mkdirSync(link);
}
