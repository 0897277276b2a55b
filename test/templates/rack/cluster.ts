// What the servers' cluster shows to the outside: an API that answers while one of its masters runs.
import { readFileSync } from "node:fs";
import { createServer as createHttpsServer } from "node:https";
import { createServer } from "node:net";
import { join } from "node:path";
import { issue } from "../../stand-ins/openshift-install-parts/certificates.js";
import { BALANCER, DOMAIN, holdVips } from "./network.ts";

export function startCluster(servers, endpoint) {
  const certificateBy = (signer) => issue({ name: "api", signer, altNames: [`api.${DOMAIN}`, "localhost"] });
  const isUp = () => servers.some(({ role, running }) => role === "master" && running?.endsWith("cluster"));
  const nodes = () =>
    servers
      .filter(({ running }) => running === "new cluster")
      .map(({ name }) => ({ metadata: { name }, status: { conditions: [{ type: "Ready", status: "True" }] } }));
  const conditions = Object.entries({ Available: "True", Degraded: "False", Progressing: "False" });
  const settled = {
    conditions: conditions.map(([type, status]) => ({ type, status })),
    history: [{ state: "Completed" }],
  };
  const lists = {
    nodes,
    certificatesigningrequests: () => [],
    clusterversions: () => [{ metadata: { name: "version" }, status: settled }],
    clusteroperators: () => [{ metadata: { name: "etcd" }, status: settled }],
  };
  const oldSigner = issue({ name: "old-signer" });
  const api = createHttpsServer(certificateBy(oldSigner), ({ url }, response) => {
    const items = lists[url.split("?")[0].split("/").at(-1)]?.();
    response.writeHead(items ? 200 : 404).end(JSON.stringify({ items }));
  });
  createServer((socket) => (isUp() ? api.emit("connection", socket) : socket.destroy())).listen(6443);
  for (const port of [22_623, 443, 80]) createServer((socket) => socket.destroy()).listen(port, BALANCER);

  let areVipsHeld = false;
  return {
    /** The old cluster's. */
    kubeconfig: {
      "current-context": "old",
      contexts: [{ name: "old", context: { cluster: "old", user: "admin" } }],
      clusters: [
        {
          name: "old",
          cluster: { server: `https://api.${DOMAIN}:6443`, "certificate-authority-data": btoa(oldSigner.cert) },
        },
      ],
      users: [{ name: "admin", user: { token: "old-cluster-token" } }],
    },
    /** Call it after each change of a server. */
    update() {
      if (endpoint !== "vips" || areVipsHeld === isUp()) return;
      areVipsHeld = isUp();
      holdVips(areVipsHeld);
    },
    /** From now on the API has a certificate that this install folder's kubeconfig trusts. */
    adopt(folder) {
      const state = JSON.parse(readFileSync(join(folder, ".openshift_install_state.json"), "utf8"));
      const [cert, key] = ["CertRaw", "KeyRaw"].map((part) => atob(state["*tls.KubeAPIServerLBSignerCertKey"][part]));
      api.setSecureContext(certificateBy({ name: "kube-apiserver-lb-signer", group: "openshift", cert, key }));
    },
  };
}
