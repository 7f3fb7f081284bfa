import { expect } from "vitest";

const told = (run) => `exit ${run.code}\nstdout: ${run.stdout}\nstderr: ${run.stderr}`;

expect.extend({
  toSucceed: (run) => ({ pass: run.code === 0, message: () => `expected success, got ${told(run)}` }),
  toPassInSilence: (run) => ({
    pass: run.code === 0 && run.stderr === "",
    message: () => `expected success and an empty stderr, got ${told(run)}`,
  }),
  /** git turns a hook's exit code into 1, so only the words tell a refusal from a crash. */
  toBeRefusedBy: (run, holder) => ({
    pass: run.code !== 0 && /claim: refused: /.test(run.stderr) && run.stderr.includes(`held by ${holder}`),
    message: () => `expected a refusal that names ${holder}, got ${told(run)}`,
  }),
  toExit: (run, code, words = "") => ({
    pass:
      run.code === code &&
      !/\n\s+at .*:\d+:\d+/.test(run.stderr) &&
      (typeof words === "string" ? run.stderr.includes(words) : words.test(run.stderr)),
    message: () => `expected exit ${code}, ${words} on stderr and no stack trace, got ${told(run)}`,
  }),
});
