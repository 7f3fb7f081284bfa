// Installs the development tools if they are missing, so that the scripts work on a fresh clone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const root = dirname(import.meta.dirname);
const { devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

if (!Object.keys(devDependencies).every((name) => existsSync(join(root, "node_modules", name)))) {
  // Under `npm install -g`, npm's flags reach this process as variables, and must be overruled.
  // Its output goes to stderr, because `npm pack` prints the tarball's name on stdout.
  const flags =
    "--global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund --prefix .";
  execSync(`npm ci ${flags}`, { cwd: root, stdio: ["ignore", 2, 2] });
}
