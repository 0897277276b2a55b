import { lastLine } from "../../../formats/last-line.ts";
import type { EvidenceWriter } from "../../../model/evidence.ts";
import { runProgram } from "../../../process/run-program.ts";

/** The start of a command that runs `oc` against this install's cluster. */
export type Oc = string[];

const TIMEOUT = "--request-timeout=20s";
const MAX_PODS = 40;
const LOG_LINES = 2000;
// `oc` is a large program.
const AT_ONCE = 4;

const LISTS: Record<string, string[]> = {
  "clusterversion.yaml": ["clusterversion", "--output=yaml"],
  "clusteroperators.txt": ["clusteroperators"],
  "clusteroperators.yaml": ["clusteroperators", "--output=yaml"],
  "nodes.txt": ["nodes", "--output=wide"],
  "nodes.yaml": ["nodes", "--output=yaml"],
  "csrs.txt": ["certificatesigningrequests"],
  "events.txt": ["events", "--all-namespaces", "--sort-by=.lastTimestamp"],
  "pods.txt": ["pods", "--all-namespaces", "--output=wide"],
  "machineconfigpools.txt": ["machineconfigpools"],
  "machines.txt": ["machines.machine.openshift.io", "--all-namespaces"],
  "baremetalhosts.txt": ["baremetalhosts", "--all-namespaces", "--output=wide"],
};

const POD_FIELDS = [
  "{.metadata.namespace}",
  "{.metadata.name}",
  "{.status.phase}",
  '{.status.conditions[?(@.type=="Ready")].status}',
  "{.spec.nodeName}",
  "{.status.initContainerStatuses[*].restartCount} {.status.containerStatuses[*].restartCount}",
];

/** Undefined if it answers. Asked once, so that a silent API costs one timeout and not one for each list. */
export async function whyApiIsSilent(
  oc: Oc,
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { exitCode, stderr } = await runProgram([...oc, "--request-timeout=10s", "get", "--raw=/version"], {
    env,
    signal,
  });
  return exitCode === 0 ? undefined : `the API does not answer: ${lastLine(stderr) || "no time left"}`;
}

export async function collectCluster(oc: Oc, env: Record<string, string>, writer: EvidenceWriter): Promise<void> {
  const save = async (commands: [name: string, args: string[]][]): Promise<void> => {
    const worker = async (): Promise<void> => {
      for (let next = commands.shift(); next; next = commands.shift())
        await writer.saveCommand(`cluster/${next[0]}`, [...oc, TIMEOUT, ...next[1]], { env });
    };
    await Promise.all(Array.from({ length: AT_ONCE }, worker));
  };
  await save(Object.entries(LISTS).map(([name, args]) => [name, ["get", ...args]]));

  const rows = `--output=jsonpath={range .items[*]}${POD_FIELDS.join("|")}{"\\n"}{end}`;
  const listing = [...oc, TIMEOUT, "get", "pods", "--all-namespaces", rows];
  const { exitCode, stdout, stderr } = await runProgram(listing, { env, signal: writer.signal });
  if (exitCode !== 0) return writer.missing("cluster/pods", stderr.trim() || "no time left");
  const pods = unreadyPods(stdout);
  if (pods.length > MAX_PODS)
    writer.missing("cluster/pods", `only ${MAX_PODS} of ${pods.length} unready pods were taken`);
  await save(pods.slice(0, MAX_PODS).flatMap(commandsFor));
}

interface Pod {
  namespace: string;
  name: string;
  isScheduled: boolean;
  restarts: number;
}

/** Those that crash come first: they are more often a cause than those that wait. */
function unreadyPods(listing: string): Pod[] {
  const pods = listing.split("\n").flatMap((line) => {
    const [namespace = "", name = "", phase, ready, node, counts = ""] = line.split("|");
    if (name === "" || phase === "Succeeded" || ready === "True") return [];
    const restarts = counts.split(" ").reduce((sum, count) => sum + Number(count), 0);
    return [{ namespace, name, isScheduled: node !== "", restarts }];
  });
  return pods.sort((one, other) => other.restarts - one.restarts);
}

function commandsFor({ namespace, name, isScheduled, restarts }: Pod): [string, string[]][] {
  const folder = `pods/${namespace}/${name}`;
  const pod = [`--namespace=${namespace}`, `pod/${name}`];
  const logs = [
    "logs",
    ...pod,
    "--all-containers",
    "--prefix",
    "--timestamps",
    "--ignore-errors",
    `--tail=${LOG_LINES}`,
  ];
  const commands: [string, string[]][] = [[`${folder}/describe.txt`, ["describe", ...pod]]];
  if (isScheduled) commands.push([`${folder}/current.log`, logs]);
  if (restarts > 0) commands.push([`${folder}/previous.log`, [...logs, "--previous"]]);
  return commands;
}
