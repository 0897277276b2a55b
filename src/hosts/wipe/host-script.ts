// Runs the functions of inspect.sh and erase.sh on a host, as root.
import { readFileSync } from "node:fs";
import { packageFile } from "../../files/package-files.ts";
import { lastLine } from "../../formats/last-line.ts";
import { quoteCommand } from "../../formats/text.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import { HardwareError } from "../failure.ts";
import { recordsOf } from "./inventory.ts";

export const INSPECT_SECONDS = 120;
export const RUN_STDIN = ["bash", "-s"];

/** Why a host's own system cannot show its disks. A live ISO gets past any of these. */
export type Obstacle = SshError | CannotLook;

export class CannotLook extends HardwareError {}

/** Gives what the lines print. It throws an `Obstacle` unless every probe among them worked. */
export type Look = (...lines: string[]) => Promise<string>;

export function lookerFor(host: Host, lab: Lab, signal?: AbortSignal): Look {
  return async (...lines) => {
    const chunks: Buffer[] = [];
    const { exitCode, stderr } = await lab.ssh.exec(host, RUN_STDIN, {
      become: true,
      stdin: scriptOf(["inspect.sh"], [...lines, "emit host end"]),
      signal,
      timeoutSeconds: INSPECT_SECONDS,
      onStdout: (chunk) => void chunks.push(Buffer.from(chunk)),
    });
    const output = Buffer.concat(chunks).toString();
    const failed = recordsOf(output, "host", "failed")[0]?.[0];
    if (!failed && recordsOf(output, "host", "end").length > 0) return output;
    throw cannotLook([failed, lastLine(stderr)].filter(Boolean).join(": ") || `exit ${exitCode}`);
  };
}

function cannotLook(reason: string): CannotLook {
  if (/\bsudo/.test(reason) && !/Input\/output error/.test(reason)) {
    const fix = "Allow the SSH user sudo without a password, or log in as root.";
    return new CannotLook("wipe-needs-root", `its disks cannot be looked at as root (${reason})`, fix);
  }
  const fix = "Mend the host's system, which needs bash, coreutils, util-linux, grep and sed.";
  return new CannotLook("wipe-needs-live-iso", `its disks cannot be looked at (${reason})`, fix);
}

/** The braces make bash read all of it before any of it runs. */
export function scriptOf(files: string[], lines: string[]): string {
  const functions = files.map((name) => readFileSync(packageFile("src/hosts/wipe", name), "utf8"));
  return [...functions, "{", ...lines, "} </dev/null", ""].join("\n");
}

export function call(...words: (string | number)[]): string {
  return quoteCommand(words.map(String));
}

export function isObstacle(value: unknown): value is Obstacle {
  return value instanceof SshError || value instanceof CannotLook;
}

export function asObstacle(error: unknown): Obstacle {
  if (isObstacle(error)) return error;
  throw error;
}
