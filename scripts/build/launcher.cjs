#!/usr/bin/env node
// The binary. It runs the chunks beside it as `require` would, but keeps their compiled code in the
// package, because compiling costs a hook more than its work does and Node 20 has no compile cache.
const fs = require("node:fs");
const { Script } = require("node:vm");

const cache = `${__dirname}/compiled/${process.version}-${process.arch}`;
const modules = new Map();
const uncached = new Map();

function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (modules.has(name)) return modules.get(name).exports;
  const filename = __dirname + name.slice(1);
  const stored = `${cache}-${name.slice(2)}.v8`;
  const cachedData = fs.existsSync(stored) ? fs.readFileSync(stored) : undefined;
  const source = `(function(module,exports,require,__filename,__dirname){${fs.readFileSync(filename, "utf8")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (script.cachedDataRejected !== false) uncached.set(stored, script);
  const module = { exports: {} };
  modules.set(name, module);
  script.runInThisContext()(module, module.exports, load, filename, __dirname);
  return module.exports;
}

// At the end, so that the functions which ran are compiled too.
process.on("exit", () => {
  try {
    for (const [stored, script] of uncached) {
      fs.mkdirSync(`${__dirname}/compiled`, { recursive: true });
      fs.writeFileSync(`${stored}.${process.pid}`, script.createCachedData());
      fs.renameSync(`${stored}.${process.pid}`, stored);
    }
  } catch {
    // A package that cannot be written to just starts more slowly.
  }
});

load("./start.cjs");
