import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, transform } from "esbuild";

/** Replaces `outdir` with the program and the library. Gives the source files that they contain. */
export async function bundle({ root, outdir, version }) {
  // Only ES modules can be split, so that a command loads just what it uses, and only CommonJS starts
  // fast enough for the edit guard. So the chunks are split as the one and then rewritten as the other.
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { start: "src/bin.ts", index: "src/index.ts" },
    outdir,
    outExtension: { ".js": ".cjs" },
    chunkNames: "[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    // Given CompressionStream, isomorphic-git loads Node's whole HTTP client to deflate a few bytes.
    define: { VERSION: JSON.stringify(version), CompressionStream: "undefined" },
    metafile: true,
    write: false,
  });

  rmSync(outdir, { recursive: true, force: true });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles) {
    const usesMeta = text.includes("import.meta.url");
    const { code } = await transform(text, {
      format: "cjs",
      platform: "node",
      minifyWhitespace: !path.endsWith("index.cjs"),
      minifySyntax: true,
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "__url", "import.meta.dirname": "__dirname" },
      banner: usesMeta
        ? '"use strict";const __url = require("node:url").pathToFileURL(__filename).href;'
        : "",
    });
    writeFileSync(path, code);
  }
  writeFileSync(join(outdir, "bin.cjs"), readFileSync(join(import.meta.dirname, "launcher.cjs")), {
    mode: 0o755,
  });
  return Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
}
