import type { ZodType } from "zod";
import { httpRequest, readBody } from "../../../http/client.ts";
import { parseUrl } from "../../../http/urls.ts";
import type { Lab } from "../../../model/lab.ts";
import { withDeadline } from "../../../process/timers.ts";
import { type ClusterAccess, kubeconfigIn, readKubeconfig } from "./kubeconfig.ts";

const REQUEST_SECONDS = 20;

/** The API answered, with a status other than success. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export interface ClusterApi {
  /** `serverTime` is the server's clock, in milliseconds. */
  get<Body>(path: string, schema: ZodType<Body>): Promise<{ body: Body; serverTime: number }>;
  put(path: string, body: unknown): Promise<void>;
}

/** Needs no `oc`, and takes the route that the installer takes: the caller's HTTPS_PROXY applies. */
export function openApi(access: ClusterAccess, env: Record<string, string>, signal?: AbortSignal): ClusterApi {
  const send = (method: string, path: string, body?: unknown): ReturnType<typeof exchange> =>
    withDeadline(REQUEST_SECONDS, (limit) => exchange(access, env, { method, path, body }, limit), signal);
  return {
    async get(path, schema) {
      const { text, serverTime } = await send("GET", path);
      const { data, success } = schema.safeParse(JSON.parse(text));
      if (!success) throw new Error(`the answer to ${path} is not what a Kubernetes API gives`);
      return { body: data, serverTime };
    },
    put: async (path, body) => void (await send("PUT", path, body)),
  };
}

/** The API of the cluster that was installed from `folder`. Throws where it cannot, or may not, be asked. */
export function openInstalledApi(folder: string, { env, offline }: Lab, signal?: AbortSignal): ClusterApi {
  if (offline) throw new Error("rerack is offline");
  return openApi(readKubeconfig(kubeconfigIn(folder)), env, signal);
}

async function exchange(
  access: ClusterAccess,
  env: Record<string, string>,
  { method, path, body }: { method: string; path: string; body: unknown },
  signal: AbortSignal,
): Promise<{ text: string; serverTime: number }> {
  const { server, serverName, ca, cert, key, token, verifies } = access;
  const url = new URL(server.origin + server.pathname.replace(/\/$/, "") + path);
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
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
  if (status >= 300) throw new ApiError(status, `the API answers ${method} ${path} with ${status} ${statusText}`);
  return { text, serverTime: Date.parse(response.headers.date ?? "") };
}
