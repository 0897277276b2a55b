// What rerack itself costs: its start, a step that floods its log, a long plan, and a long list of runs.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../../src/files/package-files.ts";

const RERACK = packageFile("bin/rerack.js");

export default async function ({ quick }) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-bench-"));
  try {
    return [
      startUp(dir, quick ? 5 : 41),
      ...flood(dir, quick ? 100 : 500),
      longPlan(dir, quick ? 6 : 60),
      longList(dir, quick ? 100 : 1000),
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function seconds(dir, command, home = "state") {
  const start = performance.now();
  // NODE_EXTRA_CA_CERTS and the like would slow the start of every Node, and flatter the ratio.
  const env = { PATH: process.env.PATH, HOME: dir, RERACK_HOME: join(dir, home) };
  const { status } = spawnSync(command[0], command.slice(1), { cwd: dir, env, stdio: "ignore" });
  if (status !== 0) throw new Error(`${command.join(" ")} exited ${status}`);
  return (performance.now() - start) / 1000;
}

/** The two take turns, so that a change in the machine's load meets both. */
function medianRatio(rounds, ours, peer) {
  const ratios = Array.from({ length: rounds }, () => ours() / peer());
  return ratios.sort((a, b) => a - b)[rounds >> 1];
}

function startUp(dir, rounds) {
  const run =
    (...args) =>
    () =>
      seconds(dir, [process.execPath, ...args]);
  return {
    name: "rerack --version",
    ratio: medianRatio(rounds, run(RERACK, "--version"), run("-e", "0")),
    peer: "node -e 0",
    limit: 2,
  };
}

function flood(dir, megabytes) {
  seconds(dir, [
    "sh",
    "-c",
    `yes 'Writing image to disk, block by block by block' | head -c ${megabytes}000000 > flood`,
  ]);
  writeFileSync(join(dir, "flood.yaml"), "version: 1\nsteps: [{ command: cat flood }]\n");
  const afresh = (command) => () => {
    for (const name of ["state", "copy"]) rmSync(join(dir, name), { recursive: true, force: true });
    // Else one round's writes are still going to the disk during the next.
    seconds(dir, ["sync"]);
    return seconds(dir, command);
  };
  const peaks = [];
  const measured =
    (...flags) =>
    () => {
      const time = afresh([
        "time",
        "-f",
        "%M",
        "-o",
        "peak",
        process.execPath,
        RERACK,
        "run",
        "flood.yaml",
        ...flags,
      ])();
      peaks.push(Number(readFileSync(join(dir, "peak"), "utf8")) / 1024);
      return time;
    };
  const cat = afresh(["sh", "-c", "cat flood > copy"]);
  const name = `a step that prints ${megabytes} MB`;
  const results = [
    { name, ratio: medianRatio(7, measured(), cat), peer: "cat to a file", limit: 3 },
    {
      name: `${name}, passed on with --verbose`,
      ratio: medianRatio(7, measured("--verbose"), cat),
      peer: "cat to a file",
      limit: 3,
    },
    { name: `${name}: peak memory`, megabytes: Math.max(...peaks), limit: 200 },
  ];
  for (const file of ["flood", "copy", "state"]) rmSync(join(dir, file), { recursive: true, force: true });
  return results;
}

function longPlan(dir, count) {
  const processorSeconds = (steps) => () => {
    const step = (_, index) => ({ name: `step ${index}`, command: ["true", "${RERACK_WORK_DIR}"] });
    writeFileSync(join(dir, "long.yaml"), JSON.stringify({ version: 1, steps: Array.from({ length: steps }, step) }));
    rmSync(join(dir, "state"), { recursive: true, force: true });
    seconds(dir, ["time", "-f", "%U %S", "-o", "times", process.execPath, RERACK, "run", "long.yaml"]);
    const [user, system] = readFileSync(join(dir, "times"), "utf8").split(" ");
    return Number(user) + Number(system);
  };
  return {
    name: `a plan of ${count * 10} steps; processor time`,
    ratio: medianRatio(3, processorSeconds(count * 10), processorSeconds(count)),
    peer: `${count} steps`,
    limit: 10,
  };
}

/** Copies of one real run, each under an id of its own. */
function fillHome(dir, home, count) {
  seconds(dir, [process.execPath, RERACK, "run", "quick.yaml"], home);
  const runs = join(dir, home, "runs");
  const [id] = readdirSync(runs);
  const files = readdirSync(join(runs, id)).filter(
    (file) => /json/.test(file) && statSync(join(runs, id, file)).isFile(),
  );
  for (let index = 1; index < count; index++) {
    const copy = id.slice(0, -7) + String(index).padStart(7, "0");
    cpSync(join(runs, id), join(runs, copy), { recursive: true });
    for (const file of files)
      writeFileSync(join(runs, copy, file), readFileSync(join(runs, id, file), "utf8").replaceAll(id, copy));
  }
}

function longList(dir, count) {
  writeFileSync(join(dir, "quick.yaml"), "version: 1\nsteps: [{ command: 'true' }]\n");
  fillHome(dir, "few", count);
  fillHome(dir, "many", count * 10);
  const list = (home) => () => seconds(dir, [process.execPath, RERACK, "runs"], home);
  return {
    name: `rerack runs over ${count * 10} runs`,
    ratio: medianRatio(5, list("many"), list("few")),
    peer: `over ${count} runs`,
    limit: 10,
  };
}
