import { command } from "../command.js";

export const help = command({
  name: "help",
  summary: "Explain a command",
  group: "setup",
  positionals: [{ name: "COMMAND", optional: true, many: true }],
  examples: [["help add", "Show the options of add, with examples"]],
  async run({ words }): Promise<{ ok: true; help: string; notices: [] }> {
    const [{ helpText }, { COMMANDS }] = await Promise.all([import("../help.js"), import("../catalog.js")]);
    return { ok: true, help: await helpText(words, COMMANDS), notices: [] };
  },
  show: ({ help }) => [help],
});
