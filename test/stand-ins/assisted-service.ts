// assisted-service's REST API as a rendezvous host serves it, written from its swagger file and its messages.
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

export const BUSY =
  "Failed - failed after 3 attempts, last error: failed executing coreos-installer, Error: checking for exclusive access to /dev/sda Caused by: found busy partitions";
export const BOOTED_ISO =
  "Expected the host to boot from disk, but it booted the installation image - please reboot and fix boot order to boot from disk";
export const LITTLE_MEMORY = {
  "has-memory-for-role": "Require at least 16.00 GiB RAM for role master, found only 8.00 GiB",
};
export const CUT_OFF = { "belongs-to-majority-group": "No connectivity to the majority of hosts in the cluster" };
export const FEW_MASTERS = {
  "sufficient-masters-count":
    "Clusters must have exactly 3 dedicated control plane nodes. Add or remove hosts, or change their roles configurations to meet the requirement.",
};

const HOST_PASSES = {
  "has-memory-for-role": "Sufficient RAM for role master",
  "belongs-to-majority-group": "Host has connectivity to the majority of hosts in the cluster",
  "ntp-synced": "Host NTP is synced",
};
const CLUSTER_PASSES = {
  "sufficient-masters-count": "The cluster has the exact amount of dedicated control plane nodes.",
};

function validationsInfo(passes, failing = {}) {
  const results = Object.entries({ ...passes, ...failing });
  return JSON.stringify({
    all: results.map(([id, message]) => ({ id, status: id in failing ? "failure" : "success", message })),
  });
}

/**
 * Its port is fixed, so each gets a loopback address of its own. With `token` it wants that as the watcher's.
 * `show(status, hosts, failing)` sets the cluster; a host is `{name, role, status, info, stage, failing, mac, ip, mtu}`.
 */
export async function startAssistedService({ address = `127.${randomInt(1, 255)}.${randomInt(255)}.10`, token } = {}) {
  let [id, infraEnvId] = [randomUUID(), randomUUID()];
  const idOf = (index) => id.replace(/.{4}$/, String(index).padStart(4, "0"));
  const events = [];
  const statuses = new Map();
  let cluster;
  const service = {
    address,
    answered: 0,
    /** Drops each request, which to its sender is neither an answer nor a refusal. */
    isSilent: false,
    show(status, hosts, failing) {
      for (const { name, status: to, info = "" } of hosts) {
        const from = statuses.get(name) ?? "discovering";
        const message = `Host ${name}: updated status from ${from} to ${to} (${info})`;
        const severity = to === "error" ? "error" : "info";
        if (from !== to) events.push({ cluster_id: id, event_time: new Date().toISOString(), message, severity });
        statuses.set(name, to);
      }
      cluster = {
        id,
        kind: "Cluster",
        status,
        status_info: status === "error" ? "cluster has hosts in error" : "",
        validations_info: validationsInfo(CLUSTER_PASSES, failing),
        install_config_overrides:
          '{"platform":{"baremetal":{"hosts":[{"bmc":{"password":"only-the-service-knows"}}]}}}',
        hosts: hosts.map((host) => ({
          id: idOf(hosts.indexOf(host)),
          requested_hostname: host.name,
          role: host.role ?? host.name.split("-")[0],
          status: host.status,
          status_info: host.info ?? "",
          progress: { current_stage: host.stage },
          validations_info: validationsInfo(HOST_PASSES, host.failing),
          inventory: JSON.stringify({
            hostname: host.name,
            interfaces: [
              { mac_address: host.mac, mtu: host.mtu ?? 1500, ipv4_addresses: host.ip ? [`${host.ip}/24`] : [] },
            ],
          }),
        })),
      };
    },
    /** An event of the host at that position. */
    tell(index, message) {
      events.push({
        cluster_id: id,
        host_id: idOf(index),
        event_time: new Date().toISOString(),
        message,
        severity: "warning",
      });
    },
    /** As after another boot of the image. */
    startOver() {
      [id, infraEnvId, cluster] = [randomUUID(), randomUUID(), undefined];
      events.length = 0;
      statuses.clear();
    },
    stop: () => void server.close().closeAllConnections(),
  };
  const server = createServer(({ url, headers }, response) => {
    if (service.isSilent) return void response.destroy();
    const answers = {
      "infra-envs": [{ id: infraEnvId }],
      // The list leaves the hosts out.
      clusters: cluster ? [{ ...cluster, hosts: [] }] : [],
      [`clusters/${id}`]: cluster,
      events,
    };
    const answer = answers[new URL(url, "http://service").pathname.replace("/api/assisted-install/v2/", "")];
    const status = token && headers["watcher-authorization"] !== token ? 401 : answer ? 200 : 404;
    if (status === 200 && answer === events) service.answered++;
    response
      .writeHead(status, { "content-type": "application/json" })
      .end(JSON.stringify(status === 200 ? answer : {}));
  }).listen(8090, address);
  await once(server, "listening");
  return service;
}
