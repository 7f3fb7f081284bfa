import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

export const LEDGER = "refs/claims/ledger";

/** Waits for something that another process brings about. The test's own time limit ends the wait. */
export async function until(condition) {
  while (!(await condition())) await sleep(25);
}

/** Commits files to the remote's ledger with plain git, as anyone who can push could. Null removes one. */
export async function tamper(remote, files) {
  const editor = remote.with({ GIT_INDEX_FILE: remote.path("tamper-index") });
  const parent = (await remote.git("rev-parse", "-q", "--verify", LEDGER)).stdout.trim();
  await editor.sh(`git read-tree ${parent || "--empty"}`);
  for (const [path, input] of Object.entries(files)) {
    const blob = (
      await editor.run("git", ["hash-object", "-w", "--stdin"], { input: input ?? "" })
    ).stdout.trim();
    await editor.run("git", ["update-index", "--index-info"], {
      input: `${input === null ? 0 : 100644} ${blob}\t${path}\n`,
    });
  }
  await editor.sh(
    `git update-ref ${LEDGER} $(git commit-tree -m edit ${parent && `-p ${parent}`} $(git write-tree))`,
  );
}

export async function metaOf(repository) {
  return JSON.parse(await repository.sh(`git show ${LEDGER}:meta.json`));
}

/**
 * The same agent behind a git that runs shell lines before and after the first call of one subcommand.
 * In them, `pause` stops until the test calls `resume`.
 */
export function intercepted(agent, subcommand, { before = "", after = "" }) {
  const folder = `../shim-${Math.random().toString(36).slice(2)}`;
  const shim = agent.path(folder);
  const script = `#!/bin/sh
PATH="${agent.env.PATH}"
pause() { : >"${shim}/paused"; until [ -e "${shim}/resumed" ]; do sleep 0.02; done; }
case " $* " in *" ${subcommand} "*) mkdir "${shim}/once" 2>/dev/null || exec git "$@" ;; *) exec git "$@" ;; esac
${before}
git "$@"; code=$?
${after}
exit $code
`;
  agent.write({ [`${folder}/git`]: script }, 0o755);
  return {
    agent: agent.with({ PATH: `${shim}:${agent.env.PATH}` }),
    paused: () => until(() => existsSync(`${shim}/paused`)),
    resume: () => agent.write({ [`${folder}/resumed`]: "" }),
  };
}

export function serverHook(remote, name, lines) {
  remote.write({ [`hooks/${name}`]: `#!/bin/sh\n${lines}\n` }, 0o755);
}
