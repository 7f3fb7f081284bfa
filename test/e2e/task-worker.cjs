// One agent on the built library. It works off tasks until all are done, and reports to a shared journal.
const { appendFileSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");

const [library, journal, fate] = process.argv.slice(2);
const claims = require(library).openClaims();
const report = (step, { id }) => appendFileSync(journal, `${step} ${id} ${process.env.GIT_CLAIM_AGENT}\n`);

async function work() {
  for (;;) {
    const taken = await claims.takeTask(undefined, { wait: "3s", ttl: fate === "doomed" ? "5s" : "1h" });
    if (taken.ok) {
      report("start", taken.task);
      await sleep(fate === "doomed" ? 100_000 : 50);
      report("stop", taken.task);
      const finished = await claims.finishTask(taken.task.id);
      if (!finished.ok) throw new Error(finished.message);
    } else if ((await claims.listTasks({ fetch: false })).tasks.every(({ state }) => state === "completed")) {
      return;
    }
  }
}

work();
