// npm run soak -- [--runs N] [--seed N] [--only kills|growth]: long loops with seeded faults. Needs root.
import { parseArgs } from "node:util";
import { importSource } from "./import-source.js";

const MOST_GROWTH = 1.2;
const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { runs: text("1000"), seed: text("1"), only: { type: "string" } } });
const [runs, seed] = [Number(values.runs), Number(values.seed)];
if (process.getuid() !== 0) {
  console.error("The soak mounts a small disk and makes a test host, so it needs root.");
  process.exit(2);
}

await import("./bundle.js");
const { soakWithKills, soakForGrowth } = await importSource("test/soak/soak.ts");

if (values.only !== "growth") {
  const { kills, passed, failed, bundles, reasons, givenUp, busyAnswers } = await soakWithKills({
    runs,
    seed,
    longestLifeMs: 12_000,
    // The checks would take half of each run. The short soak and the second loop keep them.
    flags: ["--no-checks"],
  });
  console.log(
    `${runs} runs, ${kills} kills, ${busyAnswers} answers of 503: ${passed} passed and ${failed} failed, as seeded.`,
  );
  console.log(`${givenUp} more runs were started over, as another plan had taken their host.`);
  console.log(`${bundles} failures have a bundle, and ${reasons} a reason why not. No process or lock is left.`);
}
if (values.only !== "kills") {
  const { early, late } = await soakForGrowth({ runs, seed });
  for (const [key, label] of [
    ["megabytes", "Memory (MB)"],
    ["files", "Open files"],
  ]) {
    const ratio = late[key] / early[key];
    console.log(
      `${label}: ${Math.round(early[key])} at run ${early.run}, ${Math.round(late[key])} at run ${late.run}: ${ratio.toFixed(2)}x`,
    );
    if (!(ratio <= MOST_GROWTH)) process.exitCode = 1;
  }
}
