import * as z from "zod";
import { ApiError, type ClusterApi } from "../cluster/api.ts";

const condition = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string().optional(),
  message: z.string().optional(),
});
const resource = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({ paused: z.boolean().optional() }).prefault({}),
  status: z
    .object({
      conditions: z.array(condition).nullish(),
      history: z.array(z.object({ state: z.string(), version: z.string().optional() })).nullish(),
      addresses: z.array(z.object({ address: z.string() })).nullish(),
    })
    .prefault({}),
});
const list = z.object({ items: z.array(resource) });

export type Resource = z.output<typeof resource>;

export type ClusterState = Record<"versions" | "operators" | "pools" | "nodes", Resource[]>;

export async function readClusterState(api: ClusterApi): Promise<ClusterState> {
  const all = (path: string): Promise<Resource[]> =>
    api.get(path, list).then(
      ({ body }) => body.items,
      (error) => (error instanceof ApiError && error.status === 404 ? [] : Promise.reject(error)),
    );
  const [versions, operators, pools, nodes] = await Promise.all([
    all("/apis/config.openshift.io/v1/clusterversions"),
    all("/apis/config.openshift.io/v1/clusteroperators"),
    all("/apis/machineconfiguration.openshift.io/v1/machineconfigpools"),
    all("/api/v1/nodes"),
  ]);
  return { versions, operators, pools, nodes };
}
