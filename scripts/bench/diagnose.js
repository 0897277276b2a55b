// Diagnosis of a very large log, against grep -F with the literals that rerack looks for.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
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

function diagnose(file, home) {
  const args = ["--import", REPORT_MEMORY, packageFile("bin/rerack.js"), "--json", "diagnose", file];
  const result = timed(process.execPath, args, { RERACK_HOME: home });
  if (JSON.parse(result.stdout).id !== "disk-full") throw new Error(`the cause at the end of ${file} was missed`);
  return result;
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
