// Pairs of real healthy logs of one job, with a fault planted into one of the two.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/files/package-files.ts";

const REAL_LOGS = packageFile("../shared/real-logs");

/** Drawn from the messages in the named programs' source, with made-up values. No signature knows them. */
export const FAULTS = `
kernel: DMAR: Failed to copy translation tables from previous kernel for dmar0
kernel: xen:events: Dropping pending event for port 41
kernel: device-mapper: snapshots: Read error: shutting down merge.
kernel: RDS/IB: rdma ib_post_send to fd00::12 returned -22
kernel: list_del corruption. prev->next should be ffff9a01c2, but was ffff9a01d8. (prev=ffff9a01e0)
kernel: request_module fs-nfs4 succeeded, but still no fs?
kernel: Illegal iSCSI Opcode 0x1c during command reallegiance
kernel: PCI: PIRQ table NOT found at pirqaddr
kernel: CIFS: unknown signing algorithm
kernel: vfio_pci: invalid id string "8086:"
kernel: sctp: Could not allocate 4096 bytes percpu data
kernel: hv_utils: KVP request received. Invalid msg type: 9
crio: time="2021-10-18 10:00:00.123456789Z" level=error msg="Unable to accept connection: bad file descriptor"
crio: time="2021-10-18 10:00:00.123456789Z" level=warning msg="Could not restore container 4f3a9c: unexpected EOF"
crio: time="2021-10-18 10:00:00.123456789Z" level=error msg="RunSandbox: failed to save progress of sandbox 77e0aa: short write"
crio: time="2021-10-18 10:00:00.123456789Z" level=error msg="TOCTOU check failed: req.ID is no longer valid: operation canceled"
NetworkManager: <warn>  [1634567890.1234] device (macsec0): Activation: (macsec) association took too long.
NetworkManager: <warn>  [1634567890.1234] device (br0): can't attach eno2: bridge device not found
NetworkManager: <warn>  [1634567890.1234] Malformed IP address: '10.1.0'
NetworkManager: <warn>  [1634567890.1234] device (eno1): Cleared secrets, but setting didn't need any secrets.
machine-config-daemon: E1018 10:00:00.123456    1830 update.go:1410] Error making MCN for Uncordon failure: the object has been modified
machine-config-daemon: E1018 10:00:00.123456    1830 daemon.go:912] Could not get kubeconfig data: unexpected EOF
hyperkube: I1018 10:00:00.123456    1830 eviction_manager.go:427] "Eviction manager: timed out waiting for pods to be cleaned up" pods=[lab/web]
hyperkube: I1018 10:00:00.123456    1830 eviction_manager.go:300] "Eviction manager: no observation found for eviction signal" signal=pid.available
hyperkube: E1018 10:00:00.123456    1830 kubelet.go:1343] "Image garbage collection failed multiple times in a row"
hyperkube: E1018 10:00:00.123456    1830 kubelet.go:2201] "Container runtime status is nil"
hyperkube: I1018 10:00:00.123456    1830 kubelet_volumes.go:182] "Orphaned pod found, but volumes are not cleaned up" podUID=0e1c7c52
hyperkube: W1018 10:00:00.123456    1830 predicate.go:90] "Failed to admit pod, unexpected error while attempting to recover from admission failure" pod="lab/web"
systemd: lab-prepare.service: State 'stop-sigterm' timed out. Aborting.
systemd: Extra notification messages sent with BARRIER=1, ignoring everything.
systemd-udevd: sd-device-monitor(manager): Invalid message length (12), ignoring message.
systemd-networkd: eno1: NDISC: Bad route prefix length, ignoring datagram.
ovs-vswitchd: ovs|00231|stp|WARN|br0: received BPDU of unexpected type 2
multipathd: mpatha: map alias mismatch: have "mpatha", got "mpathb")
dhclient: 5 udp packets in 9 too long - dropped
libvirtd: packet 33554436 bytes received from server too large, want 33554432
httpd: AH00167: long lost child came home! (pid 4410)
nginx: upstream sent too large window update
lvm: pvscan[913] Path /run/lvm/pvs_online/4f3a9c is too long.
keepalived: max_auto_priority '120' must be in [0, 99] (or -1 to disable) - ignoring`
  .trim()
  .split("\n");

/** A word of a line that the log has, and what it becomes. */
const FLIPS = [
  [/\bready\b/i, "not ready"],
  [/\bsucceeded\b/i, "failed"],
  [/\bup\b/, "down"],
  [/\btrue\b/, "false"],
  [/\bsuccessfully\b/i, "only partly"],
  [/\bconnected\b/, "disconnected"],
  [/\bactivated\b/, "deactivated"],
  [/\bcomplete\b/, "incomplete"],
];

/** The journal of each control-plane node of a must-gather, with its units merged. */
function nodeJournals(name) {
  const archive = join(REAL_LOGS, name, "input/must-gather.tar.xz");
  const text = execFileSync("tar", ["-xOf", archive, "--wildcards", "*/host_service_logs/*.log"], { maxBuffer: 1e9 });
  const lines = String(text)
    .split("\n")
    .filter((line) => /^\w{3} \d\d \d\d:/.test(line));
  const hostOf = (line) => line.split(" ")[3];
  const hosts = [...new Set(lines.map(hostOf))].filter((host) => host.includes("master")).sort();
  return hosts.map((host) => lines.filter((line) => hostOf(line) === host).sort());
}

function lastCommand(name) {
  const lines = readFileSync(join(REAL_LOGS, name, "input.log"), "utf8").split("\n");
  const end = lines.findIndex((line) => line.includes("Install complete!"));
  return lines.slice(
    lines.slice(0, end).findLastIndex((line) => line.includes("OpenShift Installer ")),
    end + 1,
  );
}

/** Each job's healthy logs, each with the others as its baseline. */
export function healthyPairs() {
  const [azure, metal] = ["ok-must-gather-azure", "ok-must-gather-metal"].map(nodeJournals);
  const installs = ["ok-ocp44-upi", "ok-ocp46-upi", "ok-ocp410-upi"].map(lastCommand);
  const amongThemselves = (logs) => logs.map((log) => ({ log, passes: logs.filter((other) => other !== log) }));
  return {
    "a node's journal, against its two peers": [...amongThemselves(azure), ...amongThemselves(metal)],
    "an installer's wait, against two other labs'": amongThemselves(installs),
    "a node's journal, against another platform and version": [
      ...azure.map((log) => ({ log, passes: metal })),
      ...metal.map((log) => ({ log, passes: azure })),
    ],
  };
}

/** The fault comes anywhere after the first fifth, once or (one in three) until the log ends, anywhere after it. */
export function plant(pairs, seed = 1) {
  let state = seed;
  const random = (below) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
  const said = FAULTS.map((fault, index) => {
    const { log, passes } = pairs[index % pairs.length];
    const at = Math.floor(log.length / 5) + random(log.length * 0.8);
    const lines = log.slice(0, at + 1 + random(log.length - at));
    const places = index % 3 === 0 ? [at, (at + lines.length) >> 1, lines.length] : [at];
    for (const place of places.toReversed()) lines.splice(place, 0, like(lines[place - 1], fault, index % 2 === 0));
    return { fault, lines, line: at + 1, passes };
  });
  const flipped = FLIPS.flatMap(([word, other], index) => {
    const { log, passes } = pairs[index % pairs.length];
    const at = log.findLastIndex((line) => word.test(line.slice(0, 400)));
    const lines = log.slice(0, at + 1 + random(log.length - at));
    lines[at] = log[at]?.replace(word, other);
    return at === -1 ? [] : { fault: lines[at], lines, line: at + 1, passes };
  });
  return [...said, ...flipped];
}

/** With the time and the host of its neighbour, and in half of the cases its unit. The installer passes it on at its lowest level. */
function like(neighbour, fault, hasItsUnit) {
  const time = /^time="[^"]+"/.exec(neighbour)?.[0];
  if (time) return `${time} level=debug msg=${JSON.stringify(fault)}`;
  if (hasItsUnit) return `${neighbour.split(" ").slice(0, 5).join(" ")} ${fault.replace(/^\S+ /, "")}`;
  return `${neighbour.split(" ").slice(0, 4).join(" ")} ${fault.replace(/^(?!kernel)[^:]+/, "$&[1830]")}`;
}
