import { expect, test } from "vitest";
import { readTemplate, TEMPLATE_NAMES } from "../../src/cli/init/templates.ts";
import { arrange } from "../../src/cli/parse/arguments.ts";
import { buildProgram } from "../../src/cli/parse/program.ts";
import { readYamlFile } from "../../src/formats/yaml/file.ts";
import { loadPlan } from "../../src/plan/load-plan.ts";
import { splitWords } from "../../src/plan/words.ts";
import { PRODUCTS } from "../../src/workflows/products.ts";
import { sandbox } from "../support/sandbox.ts";
import { codeBlocks, commandLines } from "./support.ts";

const plans = [
  ...codeBlocks().filter(({ language, text }) => language === "yaml" && /^(#.*\n)*version: 1\b/.test(text)),
  ...TEMPLATE_NAMES.map((name) => ({ place: `templates/${name}.yaml`, text: readTemplate(name) })),
];

test.for(plans)("$place is a valid plan", ({ text }) => {
  // The secrets are the reader's to supply.
  const box = sandbox({ secret: "from-a-file", "plan.yaml": text.replace(/\{ file: [^}]+\}/g, "{ file: secret }") });
  const names = [...text.matchAll(/\benv: ([A-Z_]+)/g)].map(([, name]) => [name, "https://secret.invalid/"]);
  const env = { HOME: box.home, ...Object.fromEntries(names) };
  const { plan } = loadPlan(readYamlFile(box.path("plan.yaml")), { products: PRODUCTS, set: {}, env });
  expect(plan.steps).not.toEqual([]);
});

const helpExamples = buildProgram().commands.flatMap((command) => {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  const line = /^Example:\n.*?(rerack [^)\n]*)/m.exec(help)[1];
  return { place: `rerack help ${command.name()}`, line };
});

test.for([...commandLines(), ...helpExamples])("$place has a command that rerack accepts: $line", ({ line }) => {
  const program = buildProgram();
  const reached = [];
  for (const command of program.commands) command.action(() => void reached.push(command.name()));
  const words = splitWords(/(?:^|\s)rerack (.*?)(?: [|>&;].*)?$/.exec(line)[1]);
  const { own, passedOn } = arrange(program, "rerack", words);
  if (own.some((word) => ["help", "--help", "--version"].includes(word))) return;
  program.parse([...own, ...passedOn], { from: "user" });
  expect(reached).toEqual([own[0]]);
});
