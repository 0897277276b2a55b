// npm run race -- [--racers N] [--rounds N] [--seed N] [--only folder|kubernetes|none]: many processes, one lab. Needs root.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { importSource } from "./import-source.js";
import { ROOT } from "./setup/shell.js";

const TIMEOUT_SECONDS = 12;
const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: { racers: text("20"), rounds: text("3"), seed: text("1"), only: { type: "string" } },
});
if (process.getuid() !== 0) {
  console.error("The race gives processes PID namespaces of their own, so it needs root.");
  process.exit(2);
}

await import("./bundle.js");
const { race, FAULTS } = await importSource("test/locks/race.ts");
const { startKubernetes } = await importSource("test/lab/kubernetes.ts");

const STORES = {
  async folder(run) {
    const dir = mkdtempSync(join(tmpdir(), "rerack-locks-"));
    await run({ env: { RERACK_LOCKS: dir } }).finally(() => rmSync(dir, { recursive: true }));
  },
  async kubernetes(run) {
    const cluster = await startKubernetes(join(ROOT, ".lab/bin"));
    // Every second restart outlasts the locks.
    async function meanwhile(signal, count) {
      for (let restarts = 0; await sleep(60_000, true, { signal }).catch(() => false); restarts++) {
        await cluster.killApi();
        await sleep((restarts % 2) * TIMEOUT_SECONDS * 1000);
        await cluster.startApi();
        count("restart of the API server");
      }
    }
    await run({ env: await cluster.namespace("race"), meanwhile }).finally(cluster.stop);
  },
  // The control: each racer locks only in its own home, so the log must show clashes.
  none: (run) => run({ env: {}, rounds: 1 }),
};

for (const [store, withStore] of Object.entries(STORES).filter(([name]) => (values.only ?? name) === name)) {
  await withStore(async (order) => {
    const { counts, acts, clashes, root } = await race({
      rerack: join(ROOT, "bin/rerack.js"),
      racers: Number(values.racers),
      rounds: Number(values.rounds),
      seed: Number(values.seed),
      timeoutSeconds: TIMEOUT_SECONDS,
      faults: Object.keys(FAULTS),
      ...order,
    });
    console.log(`${store}: ${acts} acts on hosts, ${clashes.length} clashes`);
    for (const [name, count] of Object.entries(counts).sort()) console.log(`  ${count} ${name}`);
    if (store !== "none") for (const clash of clashes) console.log(`  CLASH: ${clash}; see ${root}`);
    if (clashes.length > 0 !== (store === "none") || !counts.passed) process.exitCode = 1;
  });
}
