// Diagnosis of large logs against grep -F, and of a small one against the start of Node.
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtInSignatureFiles } from "../../src/diagnose/matching/built-in.ts";
import { readSignatureFile } from "../../src/diagnose/matching/signature-file.ts";
import { loadSignatures } from "../../src/diagnose/signatures.ts";
import { packageFile } from "../../src/files/package-files.ts";

const CAUSE = "write /var/lib/containers/a: no space left on device";
const REPORT_MEMORY = `data:text/javascript,import{writeSync as w}from"node:fs";process.on("exit",()=>w(3,String(process.resourceUsage().maxRSS)))`;

const ROUTINE = [
  (id) =>
    `kubelet.sh[2141]: I0301 10:00:00.1 2141 kubelet.go:2453] "SyncLoop (PLEG): event for pod" pod="ns/app-${id}"`,
  (id) =>
    `kubelet.sh[2141]: I0301 10:00:00.2 2141 reconciler.go:258] "operationExecutor.MountVolume started" uid=${id}`,
  (id) =>
    `crio[1980]: time="2025-03-01 10:00:00" level=info msg="Checking image status: quay.io/ocp@sha256:${id}" id=${id}`,
  (id) => `crio[1980]: time="2025-03-01 10:00:00" level=info msg="Created container ${id}: openshift-etcd/etcd-0/etcd"`,
  (id) => `systemd[1]: Started crio-conmon-${id}.scope.`,
  (id) => `bootkube.sh[2300]: Created "0000_${id}_config.yaml" configmaps.v1./config -n openshift-config`,
  (id) => `podman[3100]: 2025-03-01 10:00:00 +0000 UTC m=+0.42 container start ${id} (image=quay.io/ocp, name=render)`,
];
const passingError = (id) =>
  `kubelet.sh[2141]: E0301 10:00:00.3 2141 status.go:72] "Failed to get status for pod" pod="${id}" err="dial tcp [::1]:6443: connect: connection refused"`;

/** A megabyte of a bootstrap host's journal, in which one line in a hundred is a passing error. */
function journalMegabyte() {
  let text = "";
  for (let count = 0; text.length < 1e6; count++) {
    const id = (Math.imul(count, 0x9e3779b1) >>> 0).toString(16).repeat(4);
    const line = count % 100 === 0 ? passingError : ROUTINE[count % ROUTINE.length];
    text += `Mar 01 10:00:00 bootstrap.lab.test ${line(id)}\n`;
  }
  return text;
}

function writeLog(file, megabyte, megabytes) {
  for (let count = 0; count < megabytes; count++) appendFileSync(file, megabyte);
  appendFileSync(file, `${CAUSE}\n`);
  return file;
}

function timed(program, args, env = {}) {
  const start = performance.now();
  const result = spawnSync(program, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit", "pipe"],
  });
  if (result.status !== 0) throw new Error(`${program} ended with ${result.status ?? result.signal}`);
  return { time: performance.now() - start, stdout: String(result.stdout), megabytes: Number(result.output[3]) / 1000 };
}

function diagnose(file, home, expected = "disk-full") {
  const args = ["--import", REPORT_MEMORY, packageFile("bin/rerack.js"), "--json", "diagnose", file];
  const result = timed(process.execPath, args, { RERACK_HOME: home });
  if (JSON.parse(result.stdout).id !== expected) throw new Error(`the end of ${file} was missed`);
  return result;
}

const REAL_LOGS = packageFile("../shared/real-logs");

/** The two take turns, so that a change in the machine's load meets both. */
function medianRatio(rounds, ours, peer) {
  return Array.from({ length: rounds }, () => ours().time / peer().time).sort((a, b) => a - b)[rounds >> 1];
}

function hundredLiterals(dir) {
  const examples = builtInSignatureFiles()
    .flatMap(readSignatureFile)
    .map(({ signature }) => signature.examples[0]);
  const literals = join(dir, "100-literals");
  const starts = new Set(examples.map((text) => text.split("\n")[0].slice(0, 24)));
  writeFileSync(literals, `${[...starts].slice(0, 100).join("\n")}\n`);
  return literals;
}

/** The outside samples, where they are at hand, repeated to the size. */
function realLogRows(dir, megabytes) {
  if (!existsSync(REAL_LOGS)) return [];
  const literals = hundredLiterals(dir);
  const kinds = { "real logs": /^/, "healthy installer and Ansible logs": /^ok-/ };
  return Object.entries(kinds).flatMap(([kind, names]) => {
    const files = readdirSync(REAL_LOGS)
      .filter((name) => names.test(name))
      .map((name) => join(REAL_LOGS, name, "input.log"));
    const all = Buffer.concat(files.filter((file) => existsSync(file)).map((file) => readFileSync(file)));
    const file = join(dir, "real.log");
    writeFileSync(file, "");
    for (let size = 0; size < megabytes * 1e6; size += all.length) appendFileSync(file, all);
    appendFileSync(file, `\nPLAY [last] ***\nfatal: [n1]: FAILED! => {"msg": "${CAUSE}"}\n`);
    const grep = () => timed("grep", ["-c", "-F", "-f", literals, file], { LC_ALL: "C" });
    const name = `${megabytes} MB of ${kind}`;
    return [
      {
        name: `${name}, time`,
        ratio: medianRatio(3, () => diagnose(file, dir), grep),
        peer: "grep -F with 100 literals",
        limit: 3,
      },
      { name: `${name}, memory`, megabytes: diagnose(file, dir).megabytes, limit: 200 },
    ];
  });
}

/** Pods' logs of 20 lines each, of which the last names the cause. */
function mustGatherRows(dir, megabyte, files) {
  const lines = megabyte.replace(/^.*?\]: /gm, "2025-03-01T10:00:00.123456789Z ").split("\n");
  const top = join(dir, "must-gather");
  const write = (pod, text) => {
    const logs = join(top, `quay-io-sha256-ab/namespaces/ns-${pod % 70}/pods/pod-${pod}/app/app/logs`);
    mkdirSync(logs, { recursive: true });
    writeFileSync(join(logs, "current.log"), text);
  };
  for (let pod = 1; pod < files; pod++) {
    const from = (pod * 20) % (lines.length - 20);
    write(pod, `${lines.slice(from, from + 20).join("\n")}\n`);
  }
  write(files, `${CAUSE}\n`);
  const literals = hundredLiterals(dir);
  const grep = () => timed("grep", ["-r", "-l", "-F", "-f", literals, "-e", CAUSE, top], { LC_ALL: "C" });
  const name = `a must-gather of ${files} files`;
  return [
    {
      name: `${name}, time`,
      ratio: medianRatio(3, () => diagnose(top, dir), grep),
      peer: "grep -rF with 100 literals",
    },
    { name: `${name}, memory`, megabytes: diagnose(top, dir).megabytes },
  ];
}

/** By processor time, which the shell's `times` gives for its children. */
function smallLogRow(dir, megabyte) {
  const file = writeLog(join(dir, "forty.log"), `${megabyte.split("\n", 39).join("\n")}\n`, 1);
  const cost = (...args) => {
    const env = { PATH: process.env.PATH, HOME: dir, RERACK_HOME: dir };
    const script = 'for _ in 1 2 3 4 5; do "$@" >/dev/null || exit; done; times';
    const { stdout, status } = spawnSync("bash", ["-c", script, "bash", process.execPath, ...args], { env });
    if (status !== 0) throw new Error(`${args.join(" ")} ended with ${status}`);
    const [user, system] = String(stdout)
      .match(/[\d.]+(?=s)/g)
      .slice(-2)
      .map(Number);
    return { time: user + system };
  };
  const ratio = medianRatio(
    5,
    () => cost(packageFile("bin/rerack.js"), "diagnose", file),
    () => cost("-e", "0"),
  );
  return { name: "a 40-line log, processor time", ratio, peer: "node -e 0", limit: 4 };
}

export default async function ({ quick }) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-bench-"));
  try {
    const size = quick ? 10 : 100;
    const megabyte = journalMegabyte();
    const literals = join(dir, "literals");
    writeFileSync(literals, `${loadSignatures([]).all().literals.join("\n")}\n`);
    const measure = (name, text, megabytes) => diagnose(writeLog(join(dir, name), text, megabytes), dir);
    const large = measure("large.log", megabyte, size * 10);
    const grep = timed("grep", ["-c", "-F", "-f", literals, join(dir, "large.log")], { LC_ALL: "C" });
    const small = measure("small.log", megabyte, size);
    const oneLine = measure("line.log", megabyte.replaceAll("\n", " "), size);
    const allMatch = measure("matches.log", `${CAUSE}\n`.repeat(1e6 / CAUSE.length), size);
    return [
      smallLogRow(dir, megabyte),
      ...realLogRows(dir, size * 2),
      ...mustGatherRows(dir, megabyte, size * 500),
      {
        name: `a ${size * 10} MB log, time`,
        ratio: large.time / grep.time,
        peer: "grep -F with the same literals",
        limit: 2,
      },
      { name: `a ${size * 10} MB log, memory`, megabytes: large.megabytes, limit: 200 },
      { name: `a ${size * 10} MB log, time`, ratio: large.time / small.time, peer: `a ${size} MB log`, limit: 11 },
      { name: `one ${size} MB line, time`, ratio: oneLine.time / small.time, peer: "the same text in lines", limit: 3 },
      { name: `one ${size} MB line, memory`, megabytes: oneLine.megabytes, limit: 200 },
      { name: `${size} MB in which every line matches, memory`, megabytes: allMatch.megabytes, limit: 200 },
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
