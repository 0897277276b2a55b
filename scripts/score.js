// Scores the diagnosis on a folder of cases. Each case is a folder with case.json, and a log, folder or archive named input.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { importSource } from "./import-source.js";

const USAGE = `Usage: npm run score -- DIR [--json] [--beside PATH]...
Each folder in DIR holds case.json, and input.log, input/ or an archive such as input.tar.gz.
--beside adds other logs to each failed case, such as the journals of healthy hosts.`;

function refuse(message) {
  console.error(`${message}\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const options = { json: { type: "boolean" }, beside: { type: "string", multiple: true, default: [] } };
  const fromUser = (path) => resolve(process.env.INIT_CWD ?? ".", path);
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (positionals.length !== 1) refuse("Name one folder of cases.");
    return { dir: fromUser(positionals[0]), json: values.json, beside: values.beside.map(fromUser) };
  } catch (error) {
    return refuse(error.message);
  }
}

function readCases(dir) {
  const names = existsSync(join(dir, "/")) ? readdirSync(dir).sort() : [];
  const cases = names.filter((name) => existsSync(join(dir, name, "case.json")));
  if (cases.length === 0) refuse(`There are no cases in ${dir}.`);
  return cases.map((name) => {
    const file = join(dir, name, "case.json");
    const inputs = readdirSync(join(dir, name)).filter((entry) => /^input(?:\.|$)/.test(entry));
    if (inputs.length === 0) refuse(`${join(dir, name, "input.log")} is missing.`);
    try {
      const { category, also = [], action } = JSON.parse(readFileSync(file, "utf8"));
      if (typeof category !== "string") refuse(`${file} has no category.`);
      return { name, inputs: inputs.map((input) => join(dir, name, input)), expected: { category, also, action } };
    } catch (error) {
      return refuse(`${file} cannot be read: ${error.message}`);
    }
  });
}

function verdictOf(expected, category) {
  if (category === expected.category || expected.also.includes(category)) return "right";
  return category === "unknown" ? "undecided" : "wrong";
}

function countsOf(results) {
  const count = (isCounted) => results.filter(isCounted).length;
  return {
    cases: results.length,
    right: count(({ verdict }) => verdict === "right"),
    wrong: count(({ verdict }) => verdict === "wrong"),
    rightActions: count(
      ({ verdict, expected, got }) => verdict === "right" && got.action === (expected.action ?? got.action),
    ),
  };
}

function print({ results, failed, healthy, healthyBlamed, ...all }) {
  for (const { name, verdict, expected, got } of results.filter(({ verdict }) => verdict !== "right")) {
    const answer = `${got.category} (${got.id}, ${got.confidence})`;
    console.log(`${verdict.padEnd(9)}  ${name}: expected ${expected.category}, got ${answer}`);
  }
  const share = (count, { cases }) => `${count} of ${cases} (${((100 * count) / (cases || 1)).toFixed(1)}%)`;
  console.log(`Right:                ${share(all.right, all)}`);
  console.log(`Confidently wrong:    ${share(all.wrong, all)}`);
  console.log(`Failed, right:        ${share(failed.right, failed)}`);
  console.log(`Failed, wrong:        ${share(failed.wrong, failed)}`);
  console.log(`Failed, action too:   ${share(failed.rightActions, failed)}`);
  console.log(`Healthy logs blamed:  ${healthyBlamed} of ${healthy.cases}`);
}

const { dir, json, beside } = readArguments();
const cases = readCases(dir);
const { diagnose } = await importSource("src/diagnose/diagnose.ts");
const { loadSignatures } = await importSource("src/diagnose/signatures.ts");
const signatures = loadSignatures([]);
const isHealthy = ({ expected }) => expected.category === "none";
const results = [];
for (const { name, inputs, expected } of cases) {
  const paths = isHealthy({ expected }) ? inputs : [...inputs, ...beside];
  const { category, id, action, confidence } = await diagnose(paths, signatures).catch((error) =>
    refuse(error.message),
  );
  results.push({ name, verdict: verdictOf(expected, category), expected, got: { category, id, action, confidence } });
}
const healthy = countsOf(results.filter(isHealthy));
const score = {
  ...countsOf(results),
  healthyBlamed: healthy.cases - healthy.right,
  failed: countsOf(results.filter((result) => !isHealthy(result))),
  healthy,
  results,
};
if (json) console.log(JSON.stringify(score, null, 2));
else print(score);
