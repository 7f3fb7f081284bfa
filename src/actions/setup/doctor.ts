import type { Client } from "../../clients/client.js";
import { asClaimError, ClaimError } from "../../errors.js";
import type { Repository } from "../../git/repository.js";
import { OLDEST_GIT, outdatedGit } from "../../git/version.js";
import { clientFindings, installedHooks } from "../../setup/client-findings.js";
import { type Finding, findingOf } from "../../setup/finding.js";
import { hookFinding } from "../../setup/hook-findings.js";
import { CLIENTS } from "../../setup/known-clients.js";
import { probeClient, probeHook } from "../../setup/probe.js";
import { type Site, sitesOf } from "../../setup/sites.js";
import { staleLocks } from "../../setup/stale-locks.js";
import { trustFindings } from "../../setup/trust.js";
import type { Success } from "../results.js";
import { type Invocation, openWorkspace } from "../workspace.js";
import { type Health, readHealth, writeHealth } from "./ledger-health.js";

export interface DoctorResult extends Success {
  readonly doctor: { readonly passed: readonly string[]; readonly findings: readonly Finding[] };
}

/** Looks for whatever silently turns protection off. A check that fails is a finding, and the rest go on. */
export async function doctor(invocation: Invocation): Promise<DoctorResult> {
  const { cwd, env } = invocation;
  const old = await outdatedGit({ root: cwd, env });
  const tooOld =
    old && new ClaimError("old-git", `git ${old} is too old`, `install git ${OLDEST_GIT} or later`);
  const workspace = await openWorkspace(invocation).catch((error) => Promise.reject(tooOld || error));
  const { repo } = workspace;
  let agent: string | null = null;
  const checks: (() => Promise<Health>)[] = [
    async () => ({ findings: [...(tooOld ? [findingOf(tooOld)] : []), ...staleLocks(repo)] }),
    ...sitesOf(repo).map((site) => () => hookHealth(repo, site)),
    ...CLIENTS.map((client) => () => clientHealth(repo, client)),
    async () => {
      if (repo.bare) return {};
      agent = workspace.me.id;
      return writeHealth(workspace);
    },
    () => readHealth(workspace),
  ];
  const reports: Health[] = [];
  for (const check of checks) {
    reports.push(await check().catch((error) => ({ findings: [findingOf(asClaimError(error))] })));
  }
  const found = reports.flatMap(({ findings = [] }) => findings);
  const findings = [...new Map(found.map((finding) => [finding.message, finding])).values()];
  return {
    ok: true,
    doctor: { passed: reports.flatMap(({ passed = [] }) => passed), findings },
    agent,
    notices: reports.flatMap(({ notices = [] }) => notices),
  };
}

async function hookHealth(repo: Repository, site: Site): Promise<Health> {
  const finding = hookFinding(repo, site) ?? (await probeHook(repo, site));
  return finding ? { findings: [finding] } : { passed: [`the ${site.hook} guard runs`] };
}

async function clientHealth(repo: Repository, client: Client): Promise<Health> {
  if (repo.bare) return {};
  const findings = [...clientFindings(repo, repo.env, client), ...trustFindings(repo, client)];
  if (findings.length > 0 || installedHooks(repo, repo.env, client).length === 0) return { findings };
  const finding = await probeClient(repo, client);
  return finding ? { findings: [finding] } : { passed: [`the ${client.name} hook runs`] };
}
