// Pairs of real healthy logs of one job, with a fault planted into one of the two.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/files/package-files.ts";

const REAL_LOGS = packageFile("../shared/real-logs");

/** In the wording of the programs named. No signature knows them, and many have no word for an error. */
export const FAULTS = `
kernel: ixgbe 0000:01:00.0 eno1: Detected Tx Unit Hang
kernel: megaraid_sas 0000:18:00.0: FW in FAULT state Fault code:0x10000 subcode:0x0
kernel: bond0: Warning: No 802.3ad response from the link partner for any adapters in the bond
kernel: NOHZ: local_softirq_pending 08
kernel: hrtimer: interrupt took 48211930 ns
kernel: ice 0000:51:00.0: The DDP package file was not found or could not be read. Entering Safe Mode
kernel: nvme nvme0: controller is down; will reset: CSTS=0x3, PCI_STATUS=0x10
kernel: VFS: file-max limit 65536 reached
kernel: unregister_netdevice: waiting for veth3a1 to become free. Usage count = 2
kernel: ipmi_si IPI0001:00: IPMI message handler: BMC returned incorrect response, expected netfn 7 cmd 1, got netfn 0 cmd 0
kernel: eno1: dropped over-mtu packet: 1558 > 1500
kernel: tpm tpm0: A TPM error (714) occurred attempting to create NULL primary
kernel: device-mapper: thin: 253:4: switching pool to out-of-data-space (queue IO) mode
kernel: perf: interrupt took too long (9812 > 9790), lowering kernel.perf_event_max_sample_rate to 20000
smartd: Device: /dev/sdb [SAT], 24 Currently unreadable (pending) sectors
mdadm: DegradedArray event detected on md device /dev/md127
ptp4l: [5521.102] port 1: SLAVE to UNCALIBRATED on SYNCHRONIZATION_FAULT
phc2sys: [5521.310] clockcheck: clock jumped backward or running slower than expected!
NetworkManager: <warn>  [1634567890.1234] platform-linux: do-change-link[2]: failure changing link: failure 22 (Invalid argument)
NetworkManager: <info>  [1634567890.1234] manager: NetworkManager state is now ASLEEP
ovs-vswitchd: ovs|00231|timeval|WARN|Unreasonably long 9113ms poll interval (0ms user, 9001ms system)
ovn-controller: ovs|00088|reconnect|ERR|ssl:10.0.0.5:9642: no response to inactivity probe after 180 seconds, disconnecting
dbus-daemon: [system] The maximum number of active connections for UID 0 has been reached
systemd-udevd: eno1: Worker [913] processing SEQNUM=4410 is taking a long time
systemd-logind: Power key pressed.
systemd: Found ordering cycle on lab-prepare.service/start
rpm-ostree: Txn Rebase on /org/projectatomic/rpmostree1/rhcos was cancelled by its client
zincati: update target differs from the pinned stream, staying on the booted deployment
rsyslogd: imjournal: begin to drop messages due to rate-limiting
usbguard: Device rule applied: block id 0624:0251 name "Virtual CD"
kdumpctl: No memory reserved for crash kernel
hyperkube: E1018 10:00:00.123456    1830 manager.go:1123] Failed to create existing container: inotify_add_watch returned a short read
hyperkube: W1018 10:00:00.123456    1830 manager.go:610] "Device plugin has unregistered" resourceName="openshift.io/sriov"
hyperkube: E1018 10:00:00.123456    1830 kubelet.go:2040] "Housekeeping took longer than 15s" seconds=48.2
hyperkube: I1018 10:00:00.123456    1830 nodeshutdown_manager_linux.go:262] "Shutdown manager detected new shutdown event" event=true
hyperkube: E1018 10:00:00.123456    1830 file.go:187] "Could not process manifest file" err="yaml: found a tab character" path="/etc/kubernetes/manifests/lab.yaml"
crio: time="2021-10-18 10:00:00.123456789Z" level=error msg="Failed to update container state: the freezer is still thawing"
crio: time="2021-10-18 10:00:00.123456789Z" level=info msg="Wiping storage after an unclean shutdown"
lab-agent: inventory says rack 12, but the cable plan says rack 14
lab-agent: waiting for an operator to confirm the reimage`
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
