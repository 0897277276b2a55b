// The process that is the rack. It runs inside the rack's namespaces until its stdin ends.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { startDnsmasq } from "../../lab/dnsmasq.ts";
import { startRegistry } from "../../lab/registry.ts";
import { coreosIso } from "../../stand-ins/coreos-iso.ts";
import { sha256, startReleaseServices } from "../../stand-ins/releases.ts";
import { startCluster } from "./cluster.ts";
import { BALANCER, createSwitch, DOMAIN, OWN_ADDRESS, VIPS } from "./network.ts";
import { startServer } from "./server.ts";

const { servers: wishes, endpoint, key, socket, planDir } = JSON.parse(process.argv[1]);
const servers = [];
const history = [];
const named = (name) => servers.find((server) => server.name === name);

const METHODS = {
  describe: () => servers.map((server) => server.describe()),
  /** All that has happened to the servers since the last call. */
  history: () => history.splice(0),
  run: ([name, script]) => named(name).run(script),
  /** For the installer's waits: every server of these roles has installed. */
  hasInstalled(roles, folder) {
    cluster.adopt(folder);
    return servers.every(({ role, running }) => !roles.includes(role) || running === "new cluster");
  },
  /** What `create cluster` has Ironic do. It finds a host that is on still holding the old cluster's addresses. */
  async provision(_, folder) {
    cluster.adopt(folder);
    if (servers.some(({ bmcState }) => bmcState.power === "on" || bmcState.media)) return false;
    for (const server of servers) {
      server.bmcState.power = "on";
      await server.install();
    }
    return servers.every(({ running }) => running === "new cluster");
  },
  kubeconfig: () => cluster.kubeconfig,
  async registry() {
    registry = await startRegistry();
    return { ca: registry.ca, releaseImage: `${registry.address}/ocp/release@${registry.addImage("ocp/release")}` };
  },
  /** Makes these programs the stable release. Gives the mirror's URL, and the live ISO as an installer names it. */
  publish([installer, oc, architecture]) {
    const archives = {
      "openshift-install-linux": { "openshift-install": installer },
      "openshift-install-linux-amd64": { "openshift-install": installer },
      "openshift-client-linux": { oc },
    };
    for (const one of new Set([architecture, "x86_64"]))
      mirror.publish("4.19.3", { archives, architecture: one, aliases: ["stable"] });
    const iso = coreosIso();
    mirror.files.set("/rhcos-live.iso", iso);
    return { url: mirror.url, disk: { location: `${mirror.url}/rhcos-live.iso`, sha256: sha256(iso) } };
  },
  /** The site's script for z/VM. */
  async zvm([verb, ...words]) {
    if (verb === "stop") for (const name of words) await named(name).shutDown();
    else {
      const [name, ...files] = words;
      const [, parameters] = files.map((file) => readFileSync(resolve(planDir, file), "utf8"));
      await named(name).fetchFor(parameters);
      await named(name).boot("new cluster");
    }
    return true;
  },
};

createSwitch();
const cluster = startCluster(servers, endpoint);
const mirror = await startReleaseServices();
let dns;
let registry;
try {
  for (const [index, wish] of wishes.entries()) servers.push(await startServer(wish, index, key, note));
  cluster.update();
  dns = await startDns();
  await once(createServer(answer).listen(socket), "listening");
  console.log("ready");
  await once(process.stdin.resume(), "end");
} finally {
  await Promise.all([dns, registry, ...servers].map((part) => part?.stop()));
}
process.exit();

function note(line) {
  history.push(line);
  cluster.update();
}

function startDns() {
  const only = (address) => ({ api: address, ingress: address });
  const { api, ingress } = { vips: VIPS, balancer: only(BALANCER), node: only(servers[0].address) }[endpoint];
  const hosts = Object.fromEntries(servers.map(({ name, address }) => [`${name}.${DOMAIN}`, address]));
  return startDnsmasq({
    address: OWN_ADDRESS,
    port: 53,
    hosts: { ...hosts, [`api.${DOMAIN}`]: api, [`api-int.${DOMAIN}`]: api },
    wildcards: { [`apps.${DOMAIN}`]: ingress },
  });
}

async function answer(connection) {
  const { words, folder } = JSON.parse(await once(connection, "data"));
  try {
    connection.end(JSON.stringify({ answer: await METHODS[words[0]](words.slice(1), folder) }));
  } catch (error) {
    connection.end(JSON.stringify({ error: error.stack }));
  }
}
