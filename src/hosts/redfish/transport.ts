import type { Socket } from "node:net";
import type { TLSSocket } from "node:tls";
import { decodeText } from "../../formats/decode.ts";
import { httpRequest, readBody } from "../../http/client.ts";
import type { Route } from "../../http/route.ts";
import { hostAndPort } from "../../http/urls.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import { withDeadline } from "../../process/timers.ts";
import type { RedfishAddress } from "../bmc/address.ts";
import { plainFingerprint, type Trust } from "../bmc/trust.ts";
import { HardwareError } from "../failure.ts";
import type { Reply } from "./reply.ts";

const CONNECT_SECONDS = 15;
const LARGEST_BODY_BYTES = 16 * 1024 * 1024;

export interface Exchange {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: object;
  seconds: number;
  signal?: AbortSignal;
  /** Asked at the last moment, when the connection stands. */
  maySend?(): boolean;
}

/** Silence, as of a BMC that restarts. */
export class NoAnswer extends HardwareError {
  /** The BMC may have carried the request out. */
  readonly wasSent: boolean;

  constructor(message: string, wasSent: boolean) {
    super("bmc-unreachable", message, "Check bmc.address, and the route from this machine to the BMC.");
    this.wasSent = wasSent;
  }
}

/** One request on a connection of its own, as some BMCs fail on kept ones. Nothing is sent to an untrusted peer. */
export async function exchange(address: RedfishAddress, trust: Trust, call: Exchange): Promise<Reply> {
  let wasSent = false;
  const route: Route = {
    onlyCa: trust.ca,
    // A fingerprint cannot be checked by TLS itself, so the verdict is read from the socket before the first byte.
    insecure: true,
    connectSeconds: CONNECT_SECONDS,
    onConnect(socket: Socket) {
      if (address.tls) verify(socket as TLSSocket, trust);
      if (call.maySend?.() === false) throw new NoAnswer("the lock was in doubt, so the request was not sent", false);
      wasSent = true;
    },
  };
  try {
    return await withDeadline(call.seconds, (signal) => send(address, { ...call, signal }, route), call.signal);
  } catch (error) {
    throw error instanceof HardwareError ? error : unreachable(address, error, wasSent);
  }
}

function verify(socket: TLSSocket, trust: Trust): void {
  if (trust.anyCertificate) return;
  const seen = socket.getPeerCertificate().fingerprint256 ?? "";
  if (trust.fingerprint ? plainFingerprint(seen) === trust.fingerprint : socket.authorized) return;
  const problem = trust.fingerprint
    ? "does not match bmc.fingerprint"
    : `is not trusted (${socket.authorizationError})`;
  const fix = `If this is the BMC's certificate, set bmc.fingerprint to ${seen}. Or give bmc.ca, or set bmc.disableCertificateVerification.`;
  throw new HardwareError("bmc-certificate", `the BMC's certificate ${problem}`, fix);
}

async function send(
  { hostname, port, tls }: RedfishAddress,
  call: Exchange & { signal: AbortSignal },
  route: Route,
): Promise<Reply> {
  const { method, path, body, signal } = call;
  const url = new URL(`${tls ? "https" : "http"}://${hostAndPort(hostname, port)}${path}`);
  const headers = {
    Accept: "application/json",
    "OData-Version": "4.0",
    ...(body && { "Content-Type": "application/json" }),
    ...call.headers,
  };
  const response = await httpRequest(url, { method, headers, body: JSON.stringify(body), signal }, route);
  const bytes = await readBody(response, LARGEST_BODY_BYTES);
  if (bytes.length > LARGEST_BODY_BYTES) throw new Error("its answer is too long");
  return { status: response.status, headers: response.headers, body: parseBody(bytes) };
}

function parseBody(bytes: Buffer): unknown {
  const text = decodeText(bytes);
  try {
    return JSON.parse(text);
  } catch {
    return /^\s*(<|$)/.test(text) ? undefined : text;
  }
}

function unreachable(address: RedfishAddress, error: unknown, wasSent: boolean): HardwareError {
  const code = codeOf(error);
  const where = `the BMC at ${hostAndPort(address.hostname, address.port)}`;
  if (code === "ERR_SSL_WRONG_VERSION_NUMBER" || code === "ERR_SSL_PACKET_LENGTH_TOO_LONG")
    return new HardwareError("bmc-misconfigured", `${where} does not speak TLS`, "Add +http to the address's scheme.");
  if (code?.startsWith("ERR_SSL_")) {
    const fix = "Update the BMC's firmware: TLS 1.2 or later is needed.";
    return new HardwareError("bmc-unreachable", `TLS with ${where} failed (${code})`, fix);
  }
  const message = `${where} does not answer (${code ?? messageOf(error)})`;
  // No restart mends a wrong name.
  if (code === "ENOTFOUND") return new HardwareError("bmc-unreachable", message, "Check bmc.address.");
  return new NoAnswer(message, wasSent);
}
