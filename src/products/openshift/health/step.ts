import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { duration, text } from "../../../formats/schema-parts.ts";
import { countOf, printable } from "../../../formats/text.ts";
import { formatDuration } from "../../../formats/units.ts";
import { readKubeconfig } from "../../../http/kubeconfig.ts";
import { messageOf } from "../../../model/errors.ts";
import type { Step } from "../../../model/plan.ts";
import type { StepContext, StepKind, StepOutcome } from "../../../model/step.ts";
import { UsageError } from "../../../model/usage-error.ts";
import { sleep } from "../../../process/timers.ts";
import { openApi } from "../cluster/api.ts";
import { kubeconfigFor } from "../cluster/kubeconfig.ts";
import { candidateFor } from "../csr/candidates.ts";
import { type Ailment, ailmentsOf } from "./judge.ts";
import { readClusterState } from "./state.ts";

const KEY = "cluster-health";
const LONGEST_PAUSE_SECONDS = 10;
const SHORTEST_PAUSE_SECONDS = 0.5;
const FINDINGS_FILE = "health.txt";

const schema = z.strictObject({
  [KEY]: z.strictObject({
    stableFor: duration.prefault("2m").describe("How long it must stay healthy."),
    kubeconfig: text.optional().describe("Default: the attempt's."),
  }),
});
type Config = z.output<typeof schema>;

export const clusterHealthStep: StepKind<Config> = {
  key: KEY,
  summary: "Waits until the version, operators, pools and nodes are healthy, and stay so.",
  schema,
  title: () => "Check the cluster's health",
  defaultTimeoutSeconds: (config) => 30 * 60 + config[KEY].stableFor,
  preview: async ({ config }) => [
    `wait until the cluster has been healthy for ${formatDuration(config[KEY].stableFor)}`,
  ],
  run: awaitHealth,
};

async function awaitHealth(
  { config: { [KEY]: config }, env: stepEnv }: Step<Config>,
  context: StepContext,
): Promise<StepOutcome> {
  const { lab, signal } = context;
  const env = { ...lab.env, ...stepEnv };
  const kubeconfig = config.kubeconfig ? resolve(lab.plan.dir, config.kubeconfig) : kubeconfigFor({ ...lab, env });
  if (!kubeconfig)
    throw new UsageError(`${KEY} needs a cluster: run the installer in this plan, or give it a \`kubeconfig\`.`);
  const access = readKubeconfig(kubeconfig);
  const api = openApi(access, env, signal);
  const nodes = lab.plan.hosts.filter(({ role }) => role !== "bootstrap");
  const hosts = await Promise.all(nodes.map((host) => candidateFor(host, access.server.hostname, signal)));
  const pause = Math.max(SHORTEST_PAUSE_SECONDS, Math.min(LONGEST_PAUSE_SECONDS, config.stableFor / 10));
  let healthySince: number | undefined;
  // Kept through a healthy spell, as the cause of a cluster that comes and goes.
  let last: Ailment[] = [];
  let detail: string | undefined;
  for (; !signal.aborted; await sleep(pause, signal)) {
    const ailments = await readClusterState(api).then((state) => ailmentsOf(state, hosts), unanswered);
    if (signal.aborted) break;
    healthySince = ailments.length > 0 ? undefined : (healthySince ?? performance.now());
    if (healthySince !== undefined && performance.now() - healthySince >= config.stableFor * 1000)
      return { passed: true };
    const now = printable(ailments[0]?.text ?? `Healthy, and must stay so for ${formatDuration(config.stableFor)}`);
    if (now !== detail) context.log(now);
    context.report(
      { detail: now, awaiting: [...new Set(ailments.map(({ subject }) => subject))] },
      { advanced: now !== detail },
    );
    [detail, last] = [now, ailments.length > 0 ? ailments : last];
  }
  return failure(last, context);
}

function unanswered(error: unknown): Ailment[] {
  const fix = "Check the control plane's hosts, and the load balancer in front of them.";
  return [
    {
      id: "cluster-api-silent",
      category: "unknown",
      subject: "the API",
      text: `The API does not answer: ${messageOf(error)}`,
      fix,
    },
  ];
}

function failure(ailments: Ailment[], { stepDir }: StepContext): StepOutcome {
  const [first] = ailments;
  if (!first)
    return {
      passed: false,
      message: "The cluster was healthy, but not yet for `stableFor`. Raise the step's timeout.",
    };
  const evidence = ailments.map(({ text: line, host }, index) => ({
    file: FINDINGS_FILE,
    line: index + 1,
    text: printable(line),
    host,
  }));
  writeFileSync(join(stepDir, FINDINGS_FILE), evidence.map((line) => `${line.text}\n`).join(""));
  const summary =
    printable(first.text) + (ailments.length > 1 ? ` (and ${countOf(ailments.length - 1, "more fault")})` : "");
  const { id, category, fix } = first;
  const failedHosts = ailments.flatMap(({ host }) => host ?? []);
  return {
    passed: false,
    message: summary,
    failedHosts,
    finding: { id, category, summary, fix, action: "unclear", evidence },
  };
}
