import type { ZodType } from "zod";
import { type ClusterAccess, readKubeconfig } from "../../../http/kubeconfig.ts";
import { type ApiAnswer, askCluster } from "../../../http/kubernetes.ts";
import type { Lab } from "../../../model/lab.ts";
import { withDeadline } from "../../../process/timers.ts";
import { kubeconfigIn } from "./kubeconfig.ts";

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
  async function send(method: string, path: string, body?: unknown): Promise<ApiAnswer> {
    const call = { method, path, body };
    const answer = await withDeadline(REQUEST_SECONDS, (limit) => askCluster(access, env, call, limit), signal);
    const { status, statusText } = answer;
    if (status >= 300) throw new ApiError(status, `the API answers ${method} ${path} with ${status} ${statusText}`);
    return answer;
  }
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
