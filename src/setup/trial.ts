import { join } from "node:path";
import { isPresent } from "./files.js";

/** Shell lines in which one agent claims a new file, another's commit is refused, and both clean up. */
export function trialIn(cwd: string): string[] {
  let file = "claim-trial.txt";
  for (let turn = 2; isPresent(join(cwd, file)); turn++) file = `claim-trial-${turn}.txt`;
  return [
    `GIT_CLAIM_AGENT=trial-a git claim add ${file} -m "trying it out" --ttl 5m &&`,
    `  touch ${file} && git add -f ${file} &&`,
    // Should the guard be off, git still makes no commit, because the message is empty.
    `  GIT_CLAIM_AGENT=trial-b git commit -m "" ${file}`,
    `git rm -qf --ignore-unmatch ${file}; GIT_CLAIM_AGENT=trial-a git claim release ${file}`,
  ];
}
