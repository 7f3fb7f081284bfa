// Usage: node scripts/build.js [FOLDER]
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bundle } from "./build/bundle.js";
import { writeDeclarations } from "./build/declarations.js";
import { licences } from "./build/licences.js";
import { manual } from "./build/manual.js";

const root = dirname(import.meta.dirname);
const outdir = resolve(process.argv[2] ?? join(root, "dist"));
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const sources = await bundle({ root, outdir, version });
writeFileSync(join(outdir, "THIRD-PARTY-LICENSES.txt"), licences(root, sources));
writeFileSync(join(outdir, "git-claim.1"), await manual({ root, outdir, version }));
writeDeclarations(root, join(outdir, "types"));
