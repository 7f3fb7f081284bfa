import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";

const LINES = 5;
const WAYS = {
  merge: (branch) => `git merge -q --no-ff ${branch}`,
  squash: (branch) => `git merge -q --squash ${branch} && git commit -qm ${branch}`,
  rebase: (branch) => `git switch -qd ${branch} && git rebase -q main && git switch -qC main`,
};

/**
 * Agents in worktrees of one clone each take a task a round, starting from the trunk as the round finds it.
 * A maintainer in another clone lands each pushed branch, and gives up on one that conflicts.
 */
export async function simulate({ dir, env, seed, agents, tasks, files, withClaims }) {
  const at = (folder) => (line) =>
    execa("sh", ["-ec", line], { cwd: join(dir, folder), env, extendEnv: false });
  const names = Array.from({ length: agents }, (_, n) => `agent-${n}`);
  await at(".")(`git init -q -b main maintainer && cd maintainer
    for n in $(seq ${files}); do seq ${LINES} >file-$n.txt; done
    git add . && git commit -qm start && git clone -q --bare . ../remote.git
    git remote add origin ../remote.git && git clone -q ../remote.git ../clone && cd ../clone
    for name in ${names.join(" ")}; do git worktree add -qd ../$name; done`);

  const counts = { landed: 0, conflicts: 0, updates: 0 };
  const [maintain, update] = [oneAtATime(), oneAtATime()];
  const work = async ({ branch, edits, way }, n) => {
    const sh = at(names[n]);
    if (withClaims) {
      const { stdout } = await sh(`git claim add --json --wait 5m ${[...edits.keys()].join(" ")}`);
      for (const { message } of JSON.parse(stdout).notices.filter(({ code }) => code === "stale-base")) {
        counts.updates++;
        await update(() => sh(message.split("to get them:")[1]));
      }
    }
    for (const [file, line] of edits) {
      const path = join(dir, names[n], file);
      writeFileSync(path, readFileSync(path, "utf8").split("\n").with(line, branch).join("\n"));
    }
    await sh(`git commit -qam ${branch} && git push -q origin ${branch}`);
    if (withClaims) await sh("git claim release --when-landed");
    counts[await maintain(() => land(at("maintainer"), branch, way))]++;
  };

  const all = tasksOf(seed, tasks, files);
  while (all.length > 0) {
    const round = all.splice(0, agents);
    await at("clone")("git fetch -q --prune");
    for (const [n, { branch }] of round.entries())
      await at(names[n])(`git switch -q --no-track -c ${branch} origin/main`);
    // Agents who never wait for each other can go in a fixed order, which makes their count repeatable.
    if (withClaims) await Promise.all(round.map(work));
    else for (const [n, task] of round.entries()) await work(task, n);
  }
  return counts;
}

async function land(sh, branch, way) {
  await sh("git fetch -q origin");
  try {
    await sh(WAYS[way](`origin/${branch}`));
  } catch (error) {
    if (!(await sh("git ls-files --unmerged")).stdout) throw error;
    await sh(way === "rebase" ? "git rebase --abort && git switch -q main" : "git reset -q --hard");
    return "conflicts";
  }
  await sh(`git push -q origin main :${branch}`);
  return "landed";
}

/** Each task rewrites one line in each of one or two files. */
function tasksOf(seed, count, files) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  const edit = () => [`file-${1 + below(files)}.txt`, below(LINES)];
  return Array.from({ length: count }, (_, n) => ({
    branch: `task-${n}`,
    edits: new Map([edit(), edit()].slice(below(2))),
    way: Object.keys(WAYS)[below(3)],
  }));
}

function oneAtATime() {
  let last = Promise.resolve();
  return (job) => {
    last = last.then(job);
    return last;
  };
}
