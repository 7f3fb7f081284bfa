import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";

export function npm(cwd, ...args) {
  return execFileSync("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd,
    encoding: "utf8",
  });
}

/** Packs the package and installs the tarball under `folder`, as a user would. Gives the folder of its binary. */
export function installPacked(folder) {
  const tarball = npm(dirname(import.meta.dirname), "pack", "--pack-destination", folder)
    .trim()
    .split("\n")
    .at(-1);
  npm(folder, "install", "--global", "--prefix", join(folder, "prefix"), `./${tarball}`);
  return join(folder, "prefix", "bin");
}
