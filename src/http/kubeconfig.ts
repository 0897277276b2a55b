import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { asBoolean } from "../formats/schema-parts.ts";
import { readYamlFile } from "../formats/yaml/file.ts";
import { UsageError } from "../model/usage-error.ts";

/** How to reach a cluster's API, as the kubeconfig's current context says. */
export interface ClusterAccess {
  server: URL;
  serverName?: string;
  proxy?: string;
  verifies: boolean;
  ca?: Buffer;
  cert?: Buffer;
  key?: Buffer;
  token?: string;
}

const fields = z.record(z.string(), z.unknown()).nullish();
const entries = z.array(z.object({ name: z.string(), cluster: fields, context: fields, user: fields }));
const kubeconfigSchema = z.object({
  "current-context": z.string().nullish(),
  clusters: entries,
  contexts: entries,
  users: entries,
});

/** Throws `UsageError`. */
export function readKubeconfig(file: string, fix = "Use the installer's auth/kubeconfig."): ClusterAccess {
  const { data } = kubeconfigSchema.safeParse(readYamlFile(file).value);
  const { context } = data?.contexts.find(({ name }) => name === data["current-context"]) ?? data?.contexts[0] ?? {};
  const cluster = data?.clusters.find(({ name }) => name === context?.cluster)?.cluster ?? {};
  const user = data?.users.find(({ name }) => name === context?.user)?.user ?? {};
  const server = textOf(cluster.server);
  if (!server?.startsWith("https://") || !URL.canParse(server))
    throw new UsageError(`${file} names no https server for its current context. ${fix}`);
  const material = (section: Record<string, unknown>, key: string): Buffer | undefined => {
    const [inline, path] = [textOf(section[`${key}-data`]), textOf(section[key])];
    if (inline) return Buffer.from(inline, "base64");
    return path ? readFileSync(resolve(dirname(file), path)) : undefined;
  };
  return {
    server: new URL(server),
    serverName: textOf(cluster["tls-server-name"]),
    proxy: textOf(cluster["proxy-url"]),
    verifies: asBoolean(cluster["insecure-skip-tls-verify"]) !== true,
    ca: material(cluster, "certificate-authority"),
    cert: material(user, "client-certificate"),
    key: material(user, "client-key"),
    token: textOf(user.token) ?? material(user, "tokenFile")?.toString().trim(),
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
