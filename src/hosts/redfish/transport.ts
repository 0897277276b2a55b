import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, type TLSSocket } from "node:tls";
import { decodeText } from "../../formats/decode.ts";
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
  const { hostname: host, port } = address;
  const servername = isIP(host) ? undefined : host;
  // A fingerprint cannot be checked by TLS itself, so the verdict is read from the socket before the first byte.
  const socket = address.tls
    ? connectTls({ host, port, servername, ca: trust.ca, rejectUnauthorized: false, allowPartialTrustChain: true })
    : connect({ host, port });
  socket.on("error", () => {});
  let wasSent = false;
  try {
    const connected = (): Promise<unknown> => once(socket, address.tls ? "secureConnect" : "connect");
    await withDeadline(Math.min(CONNECT_SECONDS, call.seconds), connected, call.signal);
    if (address.tls) verify(socket as TLSSocket, trust);
    wasSent = true;
    return await withDeadline(call.seconds, () => send(socket, address, call), call.signal);
  } catch (error) {
    throw error instanceof HardwareError ? error : unreachable(address, error, wasSent);
  } finally {
    socket.destroy();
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
  socket: Socket,
  address: RedfishAddress,
  { method, path, headers, body }: Exchange,
): Promise<Reply> {
  const payload = body && Buffer.from(JSON.stringify(body));
  const outgoing = request({
    createConnection: () => socket,
    host: address.hostname,
    port: address.port,
    defaultPort: address.tls ? 443 : 80,
    method,
    path,
    headers: {
      Accept: "application/json",
      "OData-Version": "4.0",
      Connection: "close",
      ...(payload && { "Content-Type": "application/json", "Content-Length": payload.length }),
      ...headers,
    },
  });
  outgoing.on("error", () => {}).end(payload);
  const [incoming] = (await once(outgoing, "response")) as [IncomingMessage];
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LARGEST_BODY_BYTES) throw new Error("its answer is too long");
    chunks.push(chunk);
  }
  return { status: incoming.statusCode ?? 0, headers: incoming.headers, body: parseBody(Buffer.concat(chunks)) };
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
