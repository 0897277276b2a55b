import { readFileSync } from "node:fs";
import { type ClusterAccess, readKubeconfig } from "../../http/kubeconfig.ts";
import { type ApiAnswer, askCluster } from "../../http/kubernetes.ts";
import { hostAndPort } from "../../http/urls.ts";
import { type Claim, type Filed, type LockStore, parseClaim } from "./claim.ts";

const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const LABEL = "app.kubernetes.io/managed-by";
const ANNOTATION = "rerack/claim";
const PREFIX = "rerack-";

interface Lease {
  metadata: { name: string; annotations?: Record<string, string> };
  spec?: { renewTime?: string };
}

/** A Lease for each claim, with all its hosts: so it takes all of them or none. */
export function leaseStore(namespace: string, env: Record<string, string>): LockStore {
  const leases = `/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`;
  let isNamespaceKnown = false;

  async function send(method: string, path: string, body: unknown, signal: AbortSignal): Promise<ApiAnswer> {
    // Read each time, as tokens are replaced while a loop runs.
    const { access, route } = accessOf(env);
    return askCluster(access, route, { method, path: leases + path, body }, signal);
  }

  /** A namespace that does not exist lists as an empty one. */
  async function requireNamespace(signal: AbortSignal): Promise<void> {
    const answer = await send("POST", "?dryRun=All", { metadata: { generateName: PREFIX } }, signal);
    if (answer.status === 404) requireSuccess(answer);
  }

  return {
    async list(signal) {
      const answer = requireSuccess(await send("GET", `?labelSelector=${LABEL}%3Drerack`, undefined, signal));
      const { kind, items } = parse<{ kind: string; items: Lease[] }>(answer);
      if (kind !== "LeaseList" || !items) throw new Error("its answer is not what a Kubernetes API gives");
      if (items.length === 0 && !isNamespaceKnown) await requireNamespace(signal);
      isNamespaceKnown = true;
      return { claims: items.flatMap(filedIn), now: answer.serverTime || Date.now() };
    },
    async add(name, claim, signal) {
      requireSuccess(await send("POST", "", leaseOf(name, claim), signal));
    },
    async renew(name, signal) {
      const answer = await send("PATCH", `/${PREFIX}${name}`, { spec: { renewTime: microTime() } }, signal);
      if (answer.status !== 404) requireSuccess(answer);
      return answer.status !== 404;
    },
    async remove(name, signal) {
      const answer = await send("DELETE", `/${PREFIX}${name}`, undefined, signal);
      if (answer.status !== 404) requireSuccess(answer);
    },
  };
}

/** Never KUBECONFIG: that is the cluster which is being reinstalled. */
function accessOf(env: Record<string, string>): { access: ClusterAccess; route: Record<string, string> } {
  const { RERACK_LOCKS_KUBECONFIG: file, KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = env;
  if (file) {
    const access = readKubeconfig(file, "Check RERACK_LOCKS_KUBECONFIG");
    if (access.token || access.cert) return { access, route: env };
    throw new Error(`${file} has neither a token nor a client certificate, and rerack runs no login plugin`);
  }
  if (!host) throw new Error("RERACK_LOCKS_KUBECONFIG is not set, and this is no pod");
  const server = new URL(`https://${hostAndPort(host, Number(port))}`);
  const token = readFileSync(`${SERVICE_ACCOUNT}/token`, "utf8").trim();
  return { access: { server, verifies: true, ca: readFileSync(`${SERVICE_ACCOUNT}/ca.crt`), token }, route: {} };
}

function leaseOf(name: string, claim: Claim): object {
  const { kind, id, user, machine, seconds, until } = claim;
  const lasts = until ? (Date.parse(until) - Date.now()) / 1000 : seconds;
  return {
    metadata: {
      name: PREFIX + name,
      labels: { [LABEL]: "rerack" },
      annotations: { [ANNOTATION]: JSON.stringify(claim) },
    },
    spec: {
      holderIdentity: kind === "use" ? undefined : `${user}@${machine} ${kind} ${id}`,
      leaseDurationSeconds: Math.max(1, Math.ceil(lasts)),
      acquireTime: microTime(),
      renewTime: microTime(),
    },
  };
}

function filedIn({ metadata, spec }: Lease): Filed[] {
  const claim = parseClaim(metadata.annotations?.[ANNOTATION] ?? "");
  const renewedAt = Date.parse(spec?.renewTime ?? "") || 0;
  return claim ? [{ name: metadata.name.slice(PREFIX.length), claim, renewedAt }] : [];
}

/** The API takes six decimals, and no fewer. */
function microTime(): string {
  return new Date().toISOString().replace("Z", "000Z");
}

function requireSuccess(answer: ApiAnswer): ApiAnswer {
  if (answer.status < 300) return answer;
  const { message = answer.statusText } = parse<{ message: string }>(answer);
  throw new Error(`the API answers ${answer.status}, ${message}`);
}

function parse<Body>({ text }: ApiAnswer): Partial<Body> {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
