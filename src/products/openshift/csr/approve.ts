import { readKubeconfig } from "../../../http/kubeconfig.ts";
import type { Finding } from "../../../model/diagnosis.ts";
import { messageOf } from "../../../model/errors.ts";
import type { Host } from "../../../model/plan.ts";
import type { StepContext, StepOutcome } from "../../../model/step.ts";
import { UsageError } from "../../../model/usage-error.ts";
import { sleep } from "../../../process/timers.ts";
import { ApiError, type ClusterApi, openApi } from "../cluster/api.ts";
import { kubeconfigFor } from "../cluster/kubeconfig.ts";
import { candidateFor } from "./candidates.ts";
import { type Candidate, judgeCsr } from "./judge.ts";
import { CSRS, type Csr, csrList, isReady, NODES, nodeList } from "./resources.ts";

const POLL_SECONDS = 2;

/** What one look at the cluster found. */
interface Round {
  /** The hosts whose nodes are not Ready, or for which something has just been approved. */
  awaiting: string[];
  /** Each approval and each Ready node. */
  milestones: string[];
  refusals: { message: string; host?: string }[];
}

/** The API comes and goes while the control plane rolls out, so only the step's timeout ends the wait. */
export async function approveUntilReady(
  hosts: Host[],
  stepEnv: Record<string, string>,
  context: StepContext,
): Promise<StepOutcome> {
  const { lab, signal } = context;
  const env = { ...lab.env, ...stepEnv };
  const kubeconfig = kubeconfigFor({ ...lab, env });
  if (!kubeconfig)
    throw new UsageError("approve-csrs needs a cluster: run the installer in this plan, or set KUBECONFIG.");
  if (hosts.length === 0)
    throw new UsageError("approve-csrs was given no host that becomes a node. Name some in `hosts`.");
  const access = readKubeconfig(kubeconfig);
  const api = openApi(access, env, signal);
  const candidates = await Promise.all(hosts.map((host) => candidateFor(host, access.server.hostname, signal)));

  const told = new Set<string>();
  const untold = (lines: string[]): string[] => lines.filter((line) => !told.has(line) && told.add(line));
  let round: Round = { awaiting: hosts.map(({ name }) => name), milestones: [], refusals: [] };
  let problem: string | undefined;
  while (!signal.aborted) {
    try {
      round = await approveOnce(api, candidates);
      problem = undefined;
    } catch (error) {
      if (signal.aborted) break;
      problem = `Cannot use the API at ${access.server.origin}: ${messageOf(error)}`;
    }
    const news = untold(round.milestones);
    for (const line of [...news, ...untold(problem ? [problem] : [])]) context.log(line);
    for (const line of untold(round.refusals.map(({ message }) => message))) context.warn(line);
    const { awaiting } = round;
    context.report({ stage: "Waiting for the nodes", detail: problem, awaiting }, { advanced: news.length > 0 });
    if (awaiting.length === 0) return { passed: true };
    await sleep(POLL_SECONDS, signal);
  }
  const message = problem ?? `Not Ready: ${round.awaiting.join(", ")}`;
  return { passed: false, message, failedHosts: round.awaiting, finding: problem ? undefined : refusalFinding(round) };
}

async function approveOnce(api: ClusterApi, candidates: Candidate[]): Promise<Round> {
  const nodes = (await api.get(NODES, nodeList)).body.items;
  const pending = (await api.get(CSRS, csrList)).body.items.filter(({ status }) => status.conditions.length === 0);
  const ready = candidates.filter(({ names }) =>
    nodes.some((node) => names.includes(node.metadata.name) && isReady(node)),
  );
  const awaiting = new Set(candidates.filter((candidate) => !ready.includes(candidate)).map(({ host }) => host));
  const milestones = ready.map(({ host }) => `${host} is Ready`);
  const refusals: Round["refusals"] = [];
  for (const csr of pending) {
    const verdict = judgeCsr(csr, candidates, nodes);
    const { name } = csr.metadata;
    if (verdict.approve) {
      awaiting.add(verdict.host);
      if (await approve(api, csr)) milestones.push(`Approved ${name}, the ${verdict.kind} request of ${verdict.host}`);
    } else if (verdict.reason)
      refusals.push({ message: `Left ${name} pending: ${verdict.reason}.`, host: verdict.host });
  }
  return { awaiting: [...awaiting], milestones, refusals };
}

/** False where another approver was faster. The object's version makes sure that what was judged is what is approved. */
async function approve(api: ClusterApi, csr: Csr): Promise<boolean> {
  const conditions = [
    { type: "Approved", status: "True", reason: "RerackApprove", message: "It is one of the plan's hosts." },
  ];
  try {
    await api.put(`${CSRS}/${encodeURIComponent(csr.metadata.name)}/approval`, { ...csr, status: { conditions } });
    return true;
  } catch (error) {
    if (error instanceof ApiError && (error.status === 404 || error.status === 409)) return false;
    throw error;
  }
}

// Only a refusal under an awaited host's own name is certain to be what holds it back.
function refusalFinding({ awaiting, refusals }: Round): Finding | undefined {
  const refusal = refusals.find(({ host }) => host !== undefined && awaiting.includes(host));
  if (!refusal) return undefined;
  return {
    category: "csr",
    id: "csr-not-approved",
    summary: refusal.message,
    fix: "Correct the host's name or address in the plan. If the request is right, approve it with `oc adm certificate approve`.",
    action: "stop",
    evidence: [],
  };
}
