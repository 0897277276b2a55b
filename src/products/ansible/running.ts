// What a playbook tells of itself while it runs, which spares a second start of Ansible.
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Fault } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import type { Step } from "../../model/plan.ts";
import type { Loaded } from "./inspection.ts";

/** Of a step's latest execution in one attempt. */
export interface Report {
  loaded?: Loaded;
  /** The faults that its retries show now. */
  faults?(): Fault[];
}

export function reportOf(step: Step, lab: Lab): Promise<Report> {
  return lab.oncePerRun(`ansible report ${step.id} ${lab.workDir}`, async () => ({}));
}

/** A whole playbook, or only some hosts anew. */
export type Description = Loaded | Pick<Loaded, "hosts" | "secrets">;

export interface DescriptionChannel {
  /** For the callback plugin. */
  path: string;
  /** The plugin waits until this is called, so the secrets are known before a task can print them. */
  take(receive: (description: Description) => void): void;
  close(): void;
}

/** A file without a name, as it holds secrets. Undefined where the disk refuses it. */
export function openDescriptionChannel(stepDir: string): DescriptionChannel | undefined {
  const file = join(stepDir, ".ansible-description");
  let descriptor: number;
  try {
    descriptor = openSync(file, "w+", 0o600);
    rmSync(file);
  } catch {
    return undefined;
  }
  return {
    path: `/proc/${process.pid}/fd/${descriptor}`,
    take(receive) {
      const bytes = Buffer.alloc(fstatSync(descriptor).size);
      readSync(descriptor, bytes, 0, bytes.length, 0);
      // A full disk can cut the last line short.
      for (const line of bytes.toString().split("\n").slice(0, -1)) receive(JSON.parse(line));
      ftruncateSync(descriptor);
    },
    close: () => closeSync(descriptor),
  };
}

/** The later word on a host counts. */
export function withDescription(loaded: Loaded | undefined, news: Description): Loaded | undefined {
  const whole = "plays" in news ? { ...news, plays: [...(loaded?.plays ?? []), ...news.plays] } : loaded;
  const hosts = new Map([...(loaded?.hosts ?? []), ...news.hosts].map((host) => [host.name, host]));
  return whole && { ...whole, hosts: [...hosts.values()], secrets: [...(loaded?.secrets ?? []), ...news.secrets] };
}
