import { randomBytes } from "node:crypto";
import { accessSync, constants, statSync } from "node:fs";
import { countOf } from "../../formats/text.ts";
import { formatSize } from "../../formats/units.ts";
import { hostAndPort } from "../../http/urls.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import type { StepContext } from "../../model/step.ts";
import { HardwareError } from "../failure.ts";
import { runTable } from "../run-memory.ts";
import type { FileServer, Share } from "./file-server.ts";
import { isLoopback, ownAddresses } from "./own-address.ts";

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
  const server = await serverFor(address, port, context);
  const folders = (path ?? randomBytes(16).toString("hex")).split("/").filter(Boolean);
  return { address, port: server.port, path: folders.map((name) => `/${name}`).join(""), isSecret: path === undefined };
}

export function urlOf({ address, port, path }: Site): string {
  return `http://${hostAndPort(address, port)}${path}`;
}

/** Serves a file until the attempt ends. */
export async function publish(
  site: Site,
  { name, file, label }: { name: string; file: string; label: string },
  context: StepContext,
): Promise<Share> {
  if (site.isSecret) context.lab.secrets.add([site.path.slice(1)]);
  const server = await serverFor(site.address, site.port, context);
  const share = { file, label, requests: 0, bytesSent: 0, isDownloaded: false };
  server.shares.set(`${site.path}/${name}`, share);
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

export async function describeDownloads(lab: Lab): Promise<string> {
  const servers = await Promise.allSettled((await serverTable(lab)).values());
  const running = new Set(servers.flatMap((server) => (server.status === "fulfilled" ? [server.value] : [])));
  return [...running]
    .flatMap(({ shares }) => [...shares.values()])
    .map(({ label, requests, bytesSent, lastRequest }) =>
      requests === 0
        ? `${label}: never requested\n`
        : `${label}: ${countOf(requests, "request")}, ${formatSize(bytesSent)} sent, last ${lastRequest}\n`,
    )
    .join("");
}

function serverTable(lab: Lab): Promise<Map<string, Promise<FileServer>>> {
  return runTable(lab, "servers");
}

/** Steps that ask for the same address and port share one server. */
async function serverFor(address: string, port: number, context: StepContext): Promise<FileServer> {
  const servers = await serverTable(context.lab);
  // An address that is not this machine's own is a name for it, or is forwarded to it.
  const bound = isLoopback(address) || ownAddresses().includes(address) ? address : undefined;
  const key = `${bound} ${port}`;
  const known = servers.get(key);
  if (known) return known;
  const starting = import("./file-server.ts")
    .then(({ startFileServer }) => startFileServer(bound, port))
    .catch((error: unknown) => {
      servers.delete(key);
      const message = `cannot serve on ${hostAndPort(address, port)} (${codeOf(error) ?? messageOf(error)})`;
      throw new HardwareError("cannot-serve", message, "Free the port, or give the step another `port` or `address`.");
    });
  servers.set(key, starting);
  const server = await starting;
  servers.set(`${bound} ${server.port}`, starting);
  context.onAttemptEnd(() => {
    servers.clear();
    return server.close();
  });
  return server;
}
