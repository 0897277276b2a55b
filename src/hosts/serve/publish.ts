import { randomBytes } from "node:crypto";
import { accessSync, constants, statSync } from "node:fs";
import { countOf } from "../../formats/text.ts";
import { formatSize } from "../../formats/units.ts";
import { hostAndPort } from "../../http/urls.ts";
import { codeOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import type { Release, StepContext } from "../../model/step.ts";
import { HardwareError } from "../failure.ts";
import { runTable } from "../run-memory.ts";
import type { Share } from "./file-server.ts";
import { useServer } from "./servers.ts";

/** A folder on this machine's file server. It is plain data, so that it can be remembered for `resume`. */
export interface Site {
  address: string;
  port: number;
  /** Starts with a slash and ends without one, or is empty. */
  path: string;
  isSecret: boolean;
}

/** Starts the server, to learn its port. Without a fixed path, the folder's name cannot be guessed. */
export async function openSite(
  { address, port = 0, path }: { address: string; port?: number; path?: string },
  context: StepContext,
): Promise<Site> {
  const { server, release } = await useServer(address, port, context.lab);
  context.onAttemptEnd(release);
  const folders = (path ?? randomBytes(16).toString("hex")).split("/").filter(Boolean);
  return { address, port: server.port, path: folders.map((name) => `/${name}`).join(""), isSecret: path === undefined };
}

export function urlOf({ address, port, path }: Site): string {
  return `http://${hostAndPort(address, port)}${path}`;
}

/** Serves a file until the attempt ends, or with `keptAs` until another file is served under that name. */
export async function publish(
  site: Site,
  { name, file, label, keptAs }: { name: string; file: string; label: string; keptAs?: string },
  context: StepContext,
): Promise<Share> {
  if (site.isSecret) context.lab.secrets.add([site.path.slice(1)]);
  const { server, release } = await useServer(site.address, site.port, context.lab);
  const share = { file, label, requests: 0, bytesSent: 0, isDownloaded: false };
  const path = `${site.path}/${name}`;
  const ofRun = await runTable<Share>(context.lab, "shares");
  server.shares.set(path, share);
  ofRun.set(`${site.port}${path}`, share);
  const withdraw: Release = () => {
    if (server.shares.get(path) === share) {
      server.shares.delete(path);
      ofRun.delete(`${site.port}${path}`);
    }
    return release();
  };
  if (keptAs) await context.keep(keptAs, withdraw);
  else context.onAttemptEnd(withdraw);
  return share;
}

export function requireFile(file: string): void {
  const problem = fileProblem(file);
  if (problem)
    throw new HardwareError("cannot-serve", `${file} ${problem}`, "Correct the path, or make the file first.");
}

function fileProblem(file: string): string | undefined {
  try {
    accessSync(file, constants.R_OK);
    const stat = statSync(file);
    return stat.isFile() ? undefined : "is not a file";
  } catch (error) {
    return codeOf(error) === "EACCES" ? "may not be read" : "does not exist";
  }
}

/** What has been read of the files that this run serves. */
export async function describeDownloads(lab: Lab): Promise<string> {
  return [...(await runTable<Share>(lab, "shares")).values()]
    .map(({ label, requests, bytesSent, lastRequest }) =>
      requests === 0
        ? `${label}: never requested\n`
        : `${label}: ${countOf(requests, "request")}, ${formatSize(bytesSent)} sent, last ${lastRequest}\n`,
    )
    .join("");
}
