import { once } from "node:events";
import { type FileHandle, open } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, createServer as createTcpServer, type Socket } from "node:net";
import { pipeline } from "node:stream/promises";
import { type SecureContext, TLSSocket } from "node:tls";
import { parseRange } from "./range.ts";

// A BMC keeps its connection through the host's whole POST.
const IDLE_MS = 30 * 60 * 1000;
/** The first byte of a TLS connection, with which no HTTP request starts. */
const TLS_HANDSHAKE = 0x16;

/** A file at one URL path, with what has been read of it there. */
export interface Share {
  file: string;
  /** Names it in evidence. */
  label: string;
  requests: number;
  bytesSent: number;
  /** One response carried all of it. */
  isDownloaded: boolean;
  lastRequest?: string;
}

export interface FileServer {
  port: number;
  /** By decoded URL path. Nothing else is served: no request is ever mapped to the file system. */
  shares: Map<string, Share>;
  close(): Promise<void>;
}

/**
 * Without an address it listens on all. The one port takes both HTTP and HTTPS, so that a firewall needs no second
 * opening. `certificate` is asked for only when a client starts TLS.
 */
export async function startFileServer(
  address: string | undefined,
  port: number,
  certificate: () => Promise<SecureContext>,
): Promise<FileServer> {
  const shares = new Map<string, Share>();
  const web = createServer({ keepAliveTimeout: IDLE_MS }, (request, response) => {
    answer(shares.get(pathOf(request)), request, response).catch(() => response.destroy());
  });
  const sockets = new Set<Socket>();
  const server = createTcpServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("error", () => {}).on("close", () => sockets.delete(socket));
    plainStream(socket, certificate).then(
      (stream) => web.emit("connection", stream),
      () => socket.destroy(),
    );
  });
  await once(server.listen({ host: address, port }), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    shares,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await once(server, "close");
    },
  };
}

async function plainStream(socket: Socket, certificate: () => Promise<SecureContext>): Promise<Socket> {
  await once(socket, "readable");
  const start: Buffer | null = socket.read();
  if (!start) throw new Error("the client sent nothing");
  socket.unshift(start);
  if (start[0] !== TLS_HANDSHAKE) return socket;
  return new TLSSocket(socket, { isServer: true, secureContext: await certificate() }).on("error", () =>
    socket.destroy(),
  );
}

function pathOf({ url = "" }: IncomingMessage): string {
  try {
    return decodeURIComponent(url.replace(/\?.*/s, "")).replace(/\/+/g, "/");
  } catch {
    return "";
  }
}

async function answer(share: Share | undefined, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method, headers, socket } = request;
  if (method !== "GET" && method !== "HEAD") return void response.writeHead(405, { Allow: "GET, HEAD" }).end();
  const handle = share && (await open(share.file).catch(() => undefined));
  if (!share || !handle) return void response.writeHead(404).end();
  share.requests += 1;
  share.lastRequest = `${new Date().toISOString()} ${method} ${headers.range ?? "all"} from ${socket.remoteAddress}`;
  try {
    await send(share, handle, request, response);
  } finally {
    await handle.close();
  }
}

async function send(
  share: Share,
  handle: FileHandle,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { size, mtime } = await handle.stat();
  const range = parseRange(request.headers.range, size);
  if (range === "unsatisfiable") return void response.writeHead(416, { "Content-Range": `bytes */${size}` }).end();
  const { start, end } = range ?? { start: 0, end: size - 1 };
  response.writeHead(range ? 206 : 200, {
    "Content-Type": "application/octet-stream",
    "Content-Length": end - start + 1,
    "Accept-Ranges": "bytes",
    "Last-Modified": mtime.toUTCString(),
    ...(range && { "Content-Range": `bytes ${start}-${end}/${size}` }),
  });
  if (request.method === "HEAD" || size === 0) return void response.end();
  let sent = 0;
  const body = handle.createReadStream({ start, end, autoClose: false }).on("data", (chunk) => {
    sent += chunk.length;
    share.bytesSent += chunk.length;
    share.isDownloaded ||= sent === size;
  });
  await pipeline(body, response);
}
