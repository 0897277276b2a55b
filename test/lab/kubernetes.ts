// A real etcd and kube-apiserver on loopback, with RBAC, and kube-controller-manager where asked for. There is no kubelet.
import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./sshd.ts";

/** `bin` is the folder of the programs. */
export async function startKubernetes(bin) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-kubernetes-"));
  const write = (name, text) => {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  };
  const [port, etcd, token] = [await freePort(), `http://127.0.0.1:${await freePort()}`, randomUUID()];
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const key = write("accounts.key", privateKey.export({ type: "sec1", format: "pem" }));
  const ca = join(dir, "apiserver.crt");
  const output = openSync(join(dir, "log"), "a");
  const running = new Map();

  function start(name, flags) {
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const options = { cwd: dir, stdio: ["ignore", output, output] };
    const child = spawn("setpriv", ["--pdeathsig", "KILL", join(bin, name), ...args], options);
    running.set(name, { child, exit: once(child, "exit") });
  }

  async function kill(name) {
    const { child, exit } = running.get(name);
    running.delete(name);
    child.kill("SIGKILL");
    await exit;
  }

  /** As the administrator. Throws unless the API accepts. */
  async function send(method, path, body) {
    const type = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { "content-type": type, authorization: `Bearer ${token}` };
    const options = { host: "127.0.0.1", port, method, path, headers, ca: readFileSync(ca), agent: false };
    const [response] = await once(request(options).end(body && JSON.stringify(body)), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${text}`);
    return text.startsWith("{") ? JSON.parse(text) : text;
  }

  async function startApi() {
    start("kube-apiserver", {
      "etcd-servers": etcd,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": port,
      "cert-dir": dir,
      "endpoint-reconciler-type": "none",
      "service-cluster-ip-range": "127.1.0.0/24",
      "authorization-mode": "RBAC",
      "token-auth-file": write("tokens", `${token},admin,1,system:masters\n`),
      "service-account-issuer": "https://localhost",
      "service-account-key-file": key,
      "service-account-signing-key-file": key,
    });
    while (!(await send("GET", "/readyz").catch(() => false))) {
      if ([...running.values()].some(({ child }) => child.exitCode !== null))
        throw new Error(readFileSync(join(dir, "log"), "utf8"));
      await sleep(200);
    }
  }

  function kubeconfigFor(login) {
    const config = {
      "current-context": "lab",
      clusters: [{ name: "lab", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": ca } }],
      contexts: [{ name: "lab", context: { cluster: "lab", user: "lab" } }],
      users: [{ name: "lab", user: login }],
    };
    return write(`${randomUUID()}.kubeconfig`, JSON.stringify(config));
  }

  start("etcd", {
    "data-dir": "etcd",
    "listen-client-urls": etcd,
    "advertise-client-urls": etcd,
    "listen-peer-urls": "unix://peer:0",
    "unsafe-no-fsync": true,
  });
  await startApi();
  const kubeconfig = kubeconfigFor({ token });
  return {
    port,
    ca,
    kubeconfig,
    kubeconfigFor,
    send,
    startApi,
    killApi: () => kill("kube-apiserver"),
    /** Gives the environment that keeps rerack's locks in a new namespace. */
    async namespace(name) {
      await send("POST", "/api/v1/namespaces", { metadata: { name } });
      return { RERACK_LOCKS: `kubernetes:${name}`, RERACK_LOCKS_KUBECONFIG: kubeconfig };
    },
    /** Those that have a holder. */
    async leases(name) {
      const { items } = await send("GET", `/apis/coordination.k8s.io/v1/namespaces/${name}/leases`);
      return items.filter(({ spec }) => spec.holderIdentity);
    },
    startControllers: () =>
      start("kube-controller-manager", {
        kubeconfig,
        controllers: "job-controller,cronjob-controller",
        "leader-elect": false,
        "secure-port": 0,
      }),
    async stop() {
      await Promise.all([...running.keys()].map(kill));
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
