// State before text: files that say how things stand are read as facts, and judged together.
import type { Bytes } from "../../formats/byte-stream.ts";
import type { EvidenceLine } from "../../model/diagnosis.ts";
import type { Matcher } from "../matching/matcher.ts";
import type { ReadLog } from "../ranking/candidates.ts";
import { createLogReader } from "../reading/log-reader.ts";
import { recordOf } from "../records/record.ts";
import { placeOf } from "../sources/layout.ts";
import type { Source } from "../sources/sources.ts";
import { attemptStartOn, CLOCKS, clocksIn } from "./clocks.ts";
import { addressFaults, clockFaults, type Fault, fullDisks, type HostFile } from "./hosts.ts";

const KINDS = {
  cluster: /(?:^|\/)cluster(?:versions?|operators)(?:\/[^/]+)?\.(?:ya?ml|json)$/,
  usage: /(?:^|\/)hosts\/[^/]+\/disks\/usage\.txt$/,
  addresses: /(?:^|\/)hosts\/[^/]+\/network\/addresses\.txt$/,
  units: /(?:^|\/)hosts\/[^/]+\/failed-units\.txt$/,
  clock: /(?:^|\/)hosts\/[^/]+\/clock\.txt$/,
  clocks: /(?:^|\/)clocks\.json$/,
};
type Kind = keyof typeof KINDS;

const MAX_BYTES = 4e6;

export interface StateFile extends HostFile {
  kind: Kind;
}

export interface State {
  /** The line that shows a cluster which is available, with no operator degraded. */
  health?: EvidenceLine;
  faults: Fault[];
  /** The failed units, and the conditions that are not as they should be, read like logs. */
  logs: ReadLog[];
  /** In seconds on the clock of a captured log's host. */
  attemptStartIn(log: ReadLog): number | undefined;
}

export function isStateFile(path: string): boolean {
  return Object.values(KINDS).some((pattern) => pattern.test(path));
}

/** Gives nothing for a log, and then leaves its text unread. */
export async function readStateFile({ file, path, text }: Source): Promise<StateFile | undefined> {
  const kind = (Object.keys(KINDS) as Kind[]).find((name) => KINDS[name].test(path));
  return kind && { kind, file, host: placeOf(path).host ?? "", text: await startOf(text) };
}

async function startOf(bytes: Bytes): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if (size < MAX_BYTES) chunks.push(chunk);
    size += chunk.length;
  }
  return Buffer.concat(chunks).toString();
}

export async function judgeState(files: StateFile[], matcher: Matcher): Promise<State> {
  const ofKind = (kind: Kind): StateFile[] => files.filter((file) => file.kind === kind);
  const steps = ofKind("clocks").map(({ file, text }) => ({ dir: file.slice(0, -CLOCKS.length), ...clocksIn(text) }));
  const stepOf = (file: string): (typeof steps)[number] | undefined =>
    steps.find(({ dir }) => file.startsWith(`${dir}evidence/hosts/`));
  const { health, logs } = await judgeCluster(ofKind("cluster"), matcher);
  return {
    health,
    logs: [...logs, ...ofKind("units").map((listing) => failedUnitsIn(listing, matcher))],
    faults: [
      ...fullDisks(ofKind("usage")),
      ...clockFaults(ofKind("clock"), ({ file, host }) => stepOf(file)?.offsets?.[host]),
      ...addressFaults(ofKind("addresses")),
    ],
    attemptStartIn: ({ file, host }) => attemptStartOn(stepOf(file), host),
  };
}

/** Only the rows count. Anything else there is the error of a host without systemd. */
function failedUnitsIn({ file, host, text }: StateFile, matcher: Matcher): ReadLog {
  const reader = createLogReader(matcher);
  const lines = text.split("\n");
  for (const [index, line] of lines.entries()) {
    const row = /(\S+) +loaded +(?:failed|activating +auto-restart)/.exec(line);
    if (row) reader.read(recordOf(line.slice(row.index), index + 1), () => []);
  }
  return { file, host, origin: "surroundings", ...reader.end({ lines: lines.length }) };
}

async function judgeCluster(files: StateFile[], matcher: Matcher): Promise<Pick<State, "health" | "logs">> {
  if (files.length === 0) return { logs: [] };
  const { conditionsIn, inInstallerWords, isBad } = await import("./cluster.ts");
  const logs: ReadLog[] = [];
  let health: EvidenceLine | undefined;
  for (const { file, text } of files) {
    const conditions = conditionsIn(text);
    const available = conditions.find(
      ({ kind, type, status }) => `${kind} ${type} ${status}` === "ClusterVersion Available True",
    );
    if (available) health ??= { file, line: available.line, text: `ClusterVersion is Available: ${available.message}` };
    const bad = conditions.filter(isBad);
    const reader = createLogReader(matcher);
    for (const condition of bad) reader.read(recordOf(inInstallerWords(condition), condition.line), () => []);
    // Beside a step's own output they are evidence. By themselves they are what failed.
    const origin = /(?:^|\/)evidence\//.test(file) ? "captured" : "own";
    if (bad.length > 0) logs.push({ file, origin, ...reader.end({ lines: bad.length }) });
  }
  return { logs, health: logs.length > 0 ? undefined : health };
}
