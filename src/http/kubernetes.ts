import { httpRequest, readBody } from "./client.ts";
import type { ClusterAccess } from "./kubeconfig.ts";
import { parseUrl } from "./urls.ts";

export interface ApiAnswer {
  status: number;
  statusText: string;
  text: string;
  /** The server's clock, in milliseconds. */
  serverTime: number;
}

/** One request to a Kubernetes API, by the route that kubectl takes: the caller's HTTPS_PROXY applies. */
export async function askCluster(
  access: ClusterAccess,
  env: Record<string, string>,
  { method, path, body }: { method: string; path: string; body?: unknown },
  signal: AbortSignal,
): Promise<ApiAnswer> {
  const { server, serverName, ca, cert, key, token, verifies } = access;
  const url = new URL(server.origin + server.pathname.replace(/\/$/, "") + path);
  const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
  const headers = { "content-type": type, ...(token && { authorization: `Bearer ${token}` }) };
  const response = await httpRequest(
    url,
    { method, headers, body: JSON.stringify(body), signal },
    {
      env,
      proxyFor: () => parseUrl(access.proxy),
      serverName,
      onlyCa: ca,
      identity: { cert, key },
      insecure: !verifies,
    },
  );
  const { status, statusText } = response;
  const text = String(await readBody(response));
  return { status, statusText, text, serverTime: Date.parse(response.headers.date ?? "") };
}
