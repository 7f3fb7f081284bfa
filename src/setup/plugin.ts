import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Addition } from "./addition.js";

const HEADER = "// Made by `git claim install --for opencode`, removed by `git claim uninstall`.";

/** OpenCode's plugin, which is the whole of its file. */
export function plugin(user: boolean): Addition {
  return {
    addTo(text) {
      if (text.trim() && !isPlugin(text)) throw new SyntaxError("it holds a plugin that git claim did not make");
      const source = readFileSync(join(import.meta.dirname, "../hooks/opencode-plugin.js"), "utf8");
      const wanted = `${HEADER}\n${user ? source.replace("USERMARK", "USERMARK") : source}`;
      // git may have checked it out with CRLF.
      return text.replaceAll("\r\n", "\n") === wanted ? text : wanted;
    },
    removeFrom: (text) => (isPlugin(text) ? "" : text),
  };
}

export function isPlugin(text: string): boolean {
  return text.includes(HEADER);
}
