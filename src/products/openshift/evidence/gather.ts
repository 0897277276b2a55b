// The installer's and oc's own collectors. Neither can be trusted to end, or to clean up after itself.

import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { lastLine } from "../../../formats/last-line.ts";
import { formatDuration } from "../../../formats/units.ts";
import type { EvidenceWriter } from "../../../model/evidence.ts";
import type { Lab } from "../../../model/lab.ts";
import { runProgram } from "../../../process/run-program.ts";
import { bootstrapHosts } from "../watch.ts";
import type { Oc } from "./cluster.ts";

export const LOG_BUNDLE = "log-bundle.tar.gz";
// The rest of the capture's time is for saving what they wrote.
const SHARE_OF_TIME = 0.75;

/** The file that `gather bootstrap`, or a failed `create cluster`, says that it wrote. */
export function gatheredBundleIn(output: string): string | undefined {
  return /Bootstrap gather logs captured here \\?"(.+?)\\?"/.exec(output)?.[1];
}

export async function gatherBootstrap(
  installer: string,
  folder: string,
  lab: Lab,
  writer: EvidenceWriter,
): Promise<void> {
  const [bootstrap] = bootstrapHosts(lab.knownHosts);
  if (bootstrap && (bootstrap.ssh.jump || (bootstrap.ssh.port ?? 22) !== 22))
    return writer.missing(LOG_BUNDLE, "gather bootstrap can use neither a jump host nor a port other than 22");
  const masters = lab.knownHosts.filter((host) => host.role === "master" && host !== bootstrap);
  const key = bootstrap?.ssh.key ?? lab.plan.ssh.key;
  const command = [
    ...[installer, "gather", "bootstrap", `--dir=${folder}`],
    // Without addresses the installer can still find the hosts that it made itself.
    ...(bootstrap ? [`--bootstrap=${bootstrap.address ?? bootstrap.name}`] : []),
    ...(bootstrap ? masters.map(({ address, name }) => `--master=${address ?? name}`) : []),
    ...(key ? [`--key=${key}`] : []),
  ];
  // With an agent, --key is ignored. Killed, the installer leaves a private key in TMPDIR.
  const { SSH_AUTH_SOCK: _agent, ...withoutAgent } = lab.env;
  const timeoutSeconds = lab.plan.collect.timeoutSeconds * SHARE_OF_TIME;
  await inScratchFolder(async (TMPDIR) => {
    const env = { ...(key ? withoutAgent : lab.env), TMPDIR };
    const { stderr, timedOut } = await runProgram(command, { env, timeoutSeconds, signal: writer.signal });
    const file = gatheredBundleIn(stderr);
    if (file) return writer.saveFile(LOG_BUNDLE, resolve(folder, file));
    const reason = /msg=(Failed to gather bootstrap logs.*)/.exec(stderr) ?? /level=fatal msg=(.*)/.exec(stderr);
    const ending = timedOut
      ? `was ended after ${formatDuration(timeoutSeconds)}`
      : `failed: ${reason?.[1] ?? "no bundle"}`;
    writer.missing(LOG_BUNDLE, `gather bootstrap ${ending}`);
  });
}

export async function mustGather(oc: Oc, lab: Lab, writer: EvidenceWriter): Promise<void> {
  const { env } = lab;
  const timeoutSeconds = lab.plan.collect.timeoutSeconds * SHARE_OF_TIME;
  await inScratchFolder(async (scratch) => {
    const destination = join(scratch, "must-gather");
    const command = [...oc, "adm", "must-gather", `--dest-dir=${destination}`];
    const { exitCode, stdout, stderr, timedOut } = await runProgram(command, {
      env,
      timeoutSeconds,
      signal: writer.signal,
    });
    if (exitCode !== 0) {
      const ending = timedOut ? `was ended after ${formatDuration(timeoutSeconds)}` : `failed: ${lastLine(stderr)}`;
      writer.missing("cluster/must-gather", `oc adm must-gather ${ending}`);
    }
    // Killed, it leaves its namespace behind, and a binding to cluster-admin.
    const made = stdout.match(/(namespace\/openshift-|clusterrolebinding[\w.]*\/)must-gather-\w+(?= created)/g);
    if (exitCode === undefined && made)
      await runProgram([...oc, "delete", "--wait=false", "--ignore-not-found", ...made], { env, timeoutSeconds: 20 });
    if (existsSync(destination) && readdirSync(destination).length > 0)
      await writer.saveFile("cluster/must-gather", destination);
  });
}

async function inScratchFolder(work: (folder: string) => Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "rerack-gather-"));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
