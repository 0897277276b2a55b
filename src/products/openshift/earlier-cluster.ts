// A reused state file gives a new install the old keys. The old cluster then answers every wait with success.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { formatDuration } from "../../formats/units.ts";
import { allSteps, type Step, selectHosts } from "../../model/plan.ts";
import type { StepContext } from "../../model/step.ts";
import { isRecoverStep } from "../../model/step-id.ts";
import { type InstallerCall, LOG_FILE } from "./call.ts";
import { openInstalledApi } from "./cluster/api.ts";
import { type FolderHistory, readHistory } from "./log/history.ts";

// The API and the log both give whole seconds.
const ROUNDING_MS = 2000;
// No server boots and installs as fast as this.
const SHORTEST_INSTALL_MS = 5 * 60_000;

interface ClusterEvidence {
  now: number;
  history: FolderHistory;
  /** When the attempt began, if it has since reinstalled the control plane. */
  reinstalledAt?: number;
  /** From metadata.json. */
  expectedId?: string;
  /** Absent where the API could not be asked. `createdAt` is on this machine's clock. */
  cluster?: { id?: string; createdAt: number };
}

/** Why the cluster that answered cannot be this install's. Waiting again for a finished install gives nothing. */
export function judgeCluster({
  now,
  history,
  reinstalledAt,
  expectedId,
  cluster,
}: ClusterEvidence): string | undefined {
  const generatedAt = history.generatedAt.at(-1);
  const begunAt = Math.max(generatedAt ?? 0, reinstalledAt ?? 0);
  if (history.installingAt !== undefined && history.installingAt >= begunAt - ROUNDING_MS) return undefined;
  if (!cluster) {
    const isTooSoon = generatedAt !== undefined && now - generatedAt < SHORTEST_INSTALL_MS;
    if (!isTooSoon || history.generatedAt.length < 2 || history.waitedAt !== undefined) return undefined;
    return `it was already complete ${since(generatedAt, now)} after the boot files were generated anew in a used folder`;
  }
  if (cluster.id && expectedId && cluster.id !== expectedId)
    return `its ID is ${cluster.id}, and this install's is ${expectedId}`;
  if (!(cluster.createdAt < begunAt - ROUNDING_MS)) return undefined;
  const event = begunAt === generatedAt ? "this install's boot files were generated" : "this attempt began";
  return `it was created ${since(cluster.createdAt, begunAt)} before ${event}`;
}

function since(from: number, to: number): string {
  return formatDuration((to - from) / 1000);
}

export async function gatherClusterEvidence(
  step: Step,
  call: InstallerCall,
  folder: string,
  context: StepContext,
): Promise<ClusterEvidence> {
  const [history, cluster] = await Promise.all([readHistory(join(folder, LOG_FILE)), askCluster(folder, context)]);
  // An agent install's ID is made on the rendezvous host.
  const expectedId = call.isAgent ? undefined : idInMetadata(folder);
  return { now: Date.now(), history, cluster, expectedId, reinstalledAt: reinstalledAt(step, context) };
}

const namespaceSchema = z.object({ metadata: z.object({ creationTimestamp: z.string() }) });
const versionSchema = z.object({ spec: z.object({ clusterID: z.string() }) });

async function askCluster(folder: string, { lab, signal }: StepContext): Promise<ClusterEvidence["cluster"]> {
  try {
    const api = openInstalledApi(folder, lab, signal);
    const { body, serverTime } = await api.get("/api/v1/namespaces/kube-system", namespaceSchema);
    // By its age, so that it does not matter whether the two clocks agree.
    const createdAt = Date.now() - (serverTime - Date.parse(body.metadata.creationTimestamp));
    const version = await api
      .get("/apis/config.openshift.io/v1/clusterversions/version", versionSchema)
      .catch(() => undefined);
    return { id: version?.body.spec.clusterID, createdAt };
  } catch {
    return undefined;
  }
}

function idInMetadata(folder: string): string | undefined {
  try {
    const metadata: unknown = JSON.parse(readFileSync(join(folder, "metadata.json"), "utf8"));
    return z.object({ clusterID: z.string() }).parse(metadata).clusterID;
  } catch {
    return undefined;
  }
}

// Reinstalling workers alone adds them to a cluster that is rightly older than the attempt.
function reinstalledAt(step: Step, { lab: { plan }, workDir }: StepContext): number | undefined {
  const steps = allSteps(plan).filter(({ id }) => !isRecoverStep(id));
  const position = steps.findIndex(({ id }) => id === step.id);
  const selector = steps.slice(0, Math.max(0, position)).flatMap(({ reinstalls }) => reinstalls);
  const reinstalled = selectHosts(plan.hosts, selector);
  const masters = plan.hosts.filter(({ role }) => role === "master");
  const isWhole = masters.length > 0 && masters.every((host) => reinstalled.includes(host));
  return (isWhole && statSync(workDir).birthtimeMs) || undefined;
}
