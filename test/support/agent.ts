import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Someone at work in a folder, with a sealed environment. Every method runs a real process. */
export class Agent {
  constructor(
    readonly dir,
    readonly env,
  ) {}

  /** Starts a program. The promise has the child as `.child` and gives `{ code, stdout, stderr }`. */
  run(program, args, { input = "" } = {}) {
    const child = spawn(program, args, { cwd: this.dir, env: this.env });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin.on("error", () => {}).end(input);
    const done = new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code, signal) => resolve({ code: code ?? signal, ...output }));
    });
    return Object.assign(done, { child, output });
  }

  claim(...args) {
    return this.run("git-claim", args);
  }

  /** The parsed output of a command run with --json. */
  async json(command, ...args) {
    return JSON.parse((await this.claim(command, "--json", ...args)).stdout);
  }

  /** The live claims as sorted "owner pattern" lines. */
  async holdings(...args) {
    const { claims } = await this.json("list", ...args);
    return claims.map(({ owner, pattern }) => `${owner} ${pattern}`).sort();
  }

  git(...args) {
    return this.run("git", args);
  }

  /** A shell line that sets the scene, and so must succeed. Gives its trimmed output. */
  async sh(line) {
    const { code, stdout, stderr } = await this.run("sh", ["-ec", line]);
    if (code !== 0) throw new Error(`${line}\nexited ${code}: ${stderr}`);
    return stdout.trim();
  }

  /** Writes, stages and commits files. Gives the commit's result. */
  async commit(files, ...flags) {
    this.write(files);
    await this.git("--literal-pathspecs", "add", "--", ...Object.keys(files));
    return this.git("commit", "-q", "-m", `change ${Object.keys(files)[0]}`, ...flags);
  }

  write(files, mode?) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content, { mode });
    }
  }

  read(path) {
    return readFileSync(this.path(path), "utf8");
  }

  path(...parts) {
    return join(this.dir, ...parts);
  }

  /** The same agent with other variables; undefined removes one. */
  with(env) {
    return new Agent(this.dir, { ...this.env, ...env });
  }

  named(name) {
    return this.with({ GIT_CLAIM_AGENT: name });
  }

  in(folder) {
    return new Agent(this.path(folder), this.env);
  }

  /** The same agent with its clock, and that of its commits, moved by some minutes. */
  later(minutes) {
    const date = `${Math.round(Date.now() / 1000 + minutes * 60)} +0000`;
    return this.clock(`${minutes < 0 ? "" : "+"}${minutes * 60_000}`).with({
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
    });
  }

  clock(TEST_CLOCK) {
    return this.with({ TEST_CLOCK, NODE_OPTIONS: `--require "${join(import.meta.dirname, "clock.cjs")}"` });
  }

  /** A new linked worktree on a branch of that name, with no agent name set. */
  async worktree(name) {
    await this.sh(`git worktree add -q -b ${name} ../${name}`);
    return this.in(`../${name}`).named(undefined);
  }
}
