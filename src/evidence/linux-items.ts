import type { HostItem } from "../model/evidence.ts";
import type { CollectSettings, Host } from "../model/plan.ts";
import { safePart } from "./names.ts";

const has = (program: string): string[] => ["command", "-v", program];
const shell = (script: string, ...values: string[]): string[] => ["sh", "-c", script, "sh", ...values];
const JOURNAL = ["journalctl", "--no-pager", "--quiet", "--all", "--output=short-iso"];
const SYSTEMCTL = ["systemctl", "--no-pager", "--full"];

// A unit that keeps being restarted is never "failed" for long.
const FAILED_UNITS = shell(
  "systemctl list-units --state=failed,auto-restart --plain --no-legend --no-pager --full | awk '{print $1 ~ /[.]/ ? $1 : $2}'",
);

const STATE: HostItem[] = [
  { name: "system.txt", command: shell("uname -a; uptime; cat /etc/os-release") },
  { name: "network/addresses.txt", command: ["ip", "address"] },
  { name: "network/routes.txt", command: shell("ip route; ip -6 route") },
  { name: "network/resolv.conf", command: ["cat", "/etc/resolv.conf"] },
  { name: "disks/usage.txt", command: shell("df -lh; df -li") },
  { name: "memory.txt", command: ["free", "-m"] },
];

const FAILURES: HostItem[] = [
  { name: "failed-units.txt", command: [...SYSTEMCTL, "list-units", "--state=failed,auto-restart"] },
  { list: FAILED_UNITS, name: (unit) => `units/${unit}.txt`, command: (unit) => [...SYSTEMCTL, "status", "--", unit] },
  { list: FAILED_UNITS, name: (unit) => `units/${unit}.log`, command: (unit) => [...JOURNAL, "-b", `--unit=${unit}`] },
];

const DETAILS: HostItem[] = [
  { name: "kernel.log", command: shell("dmesg --time-format=iso 2>/dev/null || dmesg") },
  { name: "journal.log", command: [...JOURNAL, "-b", "--lines=20000"] },
  {
    name: "clock.txt",
    command: shell("date -u +%FT%TZ; timedatectl 2>/dev/null; chronyc -n tracking 2>/dev/null; true"),
  },
  { name: "network/links.txt", command: ["ip", "-s", "-d", "link"] },
  { name: "network/listening.txt", command: ["ss", "-lntup"] },
  { name: "network/hosts", command: ["cat", "/etc/hosts"] },
  { name: "disks/block-devices.txt", command: ["lsblk", "-o", "NAME,SIZE,TYPE,FSTYPE,LABEL,MOUNTPOINT,WWN,SERIAL"] },
  { name: "processes.txt", command: ["ps", "-eo", "pid,ppid,user,stat,pcpu,rss,etime,comm"] },
];

/** `list` prints each container's id and name. */
function containerItems(runtime: string, list: string[]): HostItem[] {
  const onlyIf = has(runtime);
  const partsOf = (line: string): string[] => line.split(/\s+/);
  return [
    { onlyIf, name: `containers/${runtime}.txt`, command: [runtime, "ps", "-a"] },
    {
      onlyIf,
      list,
      name(line) {
        const [id = "", name = runtime] = partsOf(line);
        return `containers/${safePart(name)}-${safePart(id.slice(0, 12))}.log`;
      },
      command: (line) => [runtime, "logs", "--timestamps", "--", partsOf(line)[0] ?? ""],
    },
  ];
}

// The table's cells hold spaces, but the name follows the state. Containers that are not running come first.
const CRI_CONTAINERS = shell(
  `crictl ps -a | awk 'NR > 1 { for (i = 2; i < NF; i++) if ($i ~ /^(Running|Exited|Created|Unknown)$/) break
    if ($i == "Running") rest = rest $1 " " $(i + 1) "\\n"; else print $1, $(i + 1) } END { printf "%s", rest }'`,
);

const CONTAINERS: HostItem[] = [
  ...containerItems("crictl", CRI_CONTAINERS),
  ...["podman", "docker"].flatMap((name) => containerItems(name, [name, "ps", "-a", "--format", "{{.ID}} {{.Names}}"])),
];

/** The most telling come first, as time may run out. The user's own machine gives only its state. */
export function itemsFor(host: Host, products: HostItem[], { files, commands }: CollectSettings): HostItem[] {
  const users: HostItem[] = [
    ...files.map((file) => ({ file })),
    ...commands.map((command) => ({ name: `commands/${nameOf(command)}.txt`, command })),
  ];
  return host.local
    ? [...products, ...users, ...STATE]
    : [...FAILURES, ...products, ...users, ...STATE, ...DETAILS, ...CONTAINERS];
}

/** Later words may be secrets, which could not be recognised once they are made fit for a file name. */
function nameOf([program = "", ...args]: string[]): string {
  const end = args.findIndex((word) => !/^-{0,2}[a-z-]{1,12}$/.test(word) || /^-+p/.test(word));
  return [program.split("/").at(-1), ...args.slice(0, end === -1 ? 2 : Math.min(2, end))].join("_");
}
