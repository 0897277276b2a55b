import type { Finding } from "./diagnosis.ts";
import type { Host } from "./plan.ts";

/** Something to take from a host over SSH, as root where sudo allows it. */
export type HostItem = {
  /** A command that must exit 0 on the host, or the item does not apply there. */
  onlyIf?: string[];
} & (
  | { /** The path below the host's folder. */ name: string; command: string[] }
  /** A path on the host. It may be a folder, start with `~/` or hold `*`. */
  | { file: string }
  /** `list` prints one value a line. For each value `command(value)` is saved as `name(value)`. */
  | { list: string[]; name(value: string): string; command(value: string): string[] }
);

/** Saves evidence that does not come over SSH, within the capture's limits, and notes it in the manifest. */
export interface EvidenceWriter {
  signal: AbortSignal;
  saveText(name: string, text: string): Promise<void>;
  /** Saves the output of a program on this machine. Gives false if it failed. */
  saveCommand(name: string, command: string[], options?: { env?: Record<string, string> }): Promise<boolean>;
  /** Copies a local file or folder. */
  saveFile(name: string, path: string): Promise<void>;
  /** Notes what could not be had. */
  missing(name: string, reason: string): void;
}

/** Evidence from this machine, the cluster or a BMC. Collectors run in parallel with the hosts. */
export interface Collector {
  name: string;
  collect(writer: EvidenceWriter): Promise<void>;
}

export interface EvidenceList {
  /** Beside what is taken from every Linux host. */
  hostItems?(host: Host): HostItem[];
  collectors?: Collector[];
  /** The failed step has touched no host, so no host or BMC is asked. */
  isLocal?: boolean;
}

export interface HostCapture {
  name: string;
  status: "complete" | "partial" | "unreachable";
  reason?: string;
  /** For a host that answered, but with a changed key or a refusal. */
  fix?: string;
}

export interface Fault {
  finding: Finding;
  /** It cannot clear. */
  final: boolean;
  /** The step can pass in spite of it, so it only warns. */
  isSurvivable?: boolean;
  /** Healthy installs show it for a while, so it is not warned of. */
  isUsual?: boolean;
  /** The system itself says that it cannot go on, which is no guess even where the cause is unknown. */
  isReported?: boolean;
}

export type FaultEvent = ({ type: "matched" } & Fault) | { type: "cleared"; id: string };

/** Something that is asked again and again for the faults that it shows now. One that it no longer gives has cleared. */
export interface PolledTarget {
  name: string;
  everySeconds: number;
  look(signal: AbortSignal): Promise<Fault[]>;
}

export type WatchTarget = LogTarget | PolledTarget;

/** A log to follow during a step. */
export type LogTarget =
  /** A file on this machine. Only what is added to it counts. */
  | { localFile: string }
  | { host: Host; file: string }
  /** `onlyIf` must exit 0 after each connect; it tells the installing OS from the old one. */
  | { host: Host; journalUnits: string[]; onlyIf?: string[] };
