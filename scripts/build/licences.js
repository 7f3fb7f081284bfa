import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The licence of each package that has a file among `sources`. */
export function licences(root, sources) {
  const folders = sources.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = new Set([...new Set(folders)].map((folder) => noticeOf(resolve(root, folder))));
  return `${["git-claim bundles these packages.", ...[...notices].sort()].join(`\n\n${"-".repeat(72)}\n\n`)}\n`;
}

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled`);
  const credit = author ? `, by ${author.name ?? author}` : "";
  return [`${name} ${version} (${license ?? "see below"})${credit}`, ...texts].join("\n\n");
}
