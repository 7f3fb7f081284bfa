import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { solo } from "../support/team.js";

test("the commands of docs/team.md do what the page says", async () => {
  const blocks = readFileSync("docs/team.md", "utf8").match(/(?<=```sh\n).*?(?=\n```)/gs);
  const steps = blocks.flatMap((block) => block.split(/\n(?!#>)/)).map((step) => step.split("\n#> "));
  const me = await solo({ "README.md": "hello\n" });
  const script = steps.map(([command]) => `${command}\nprintf '\\0%s\\0' $?`).join("\n");
  const printed = (await me.run("sh", ["-c", `exec 2>&1\n${script}`])).stdout.split("\0");

  for (const [index, [command, ...shown]] of steps.entries()) {
    const [output, code] = printed.slice(2 * index);
    expect(code, `${command}\n${output}`).toBe(command.endsWith("# refused") ? "2" : "0");
    for (const text of shown) expect(output, command).toContain(text);
  }
  const { tasks } = JSON.parse(await me.sh("git claim task list --json"));
  expect(tasks.map(({ owner, state }) => `${owner} ${state}`)).toEqual([
    "ana completed",
    "ben completed",
    "cy completed",
  ]);
});
