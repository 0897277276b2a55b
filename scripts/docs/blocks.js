// What stands between `<!-- generated: NAME -->` and `<!-- /generated -->` in the manual.

import { buildProgram } from "../../src/cli/parse/program.ts";
import { listChecks } from "../../src/engine/lab/open-lab.ts";
import { planJsonSchema } from "../../src/plan/json-schema.ts";
import { commonStep } from "../../src/plan/schema.ts";
import { PRODUCTS } from "../../src/workflows/products.ts";
import { keyRows } from "./key-rows.js";
import { code, table } from "./markdown.js";

const KEY_HEADER = ["key", "default", "meaning"];

export const BLOCKS = { checks, commands, "plan-keys": planKeys, steps };

function checks() {
  const rows = listChecks(PRODUCTS).map(({ id, stage, summary }) => [code(id), stage, summary]);
  return table(["id", "stage", "what it checks"], rows);
}

function commands() {
  const program = buildProgram();
  const help = program.createHelp();
  const usage = (command) => help.subcommandTerm(command).replace(" [options]", "");
  const options = new Map();
  for (const command of program.commands) {
    for (const { flags, description } of command.options.filter(({ hidden }) => !hidden)) {
      const key = `${flags} ${description}`;
      options.set(key, { flags, description, users: [...(options.get(key)?.users ?? []), command.name()] });
    }
  }
  const commandRows = program.commands.map((command) => [code(`rerack ${usage(command)}`), command.description()]);
  const optionRows = [...options.values()].map(({ flags, description, users }) => [
    code(flags),
    users.length === program.commands.length ? "all" : users.join(", "),
    description,
  ]);
  const byLongName = (a, b) => /--.*/.exec(a[0])[0].localeCompare(/--.*/.exec(b[0])[0], "en");
  return [
    table(["command", "what it does"], commandRows),
    table(["option", "commands", "what it does"], optionRows.sort(byLongName)),
  ].join("\n\n");
}

function planKeys() {
  return table(KEY_HEADER, keyRows(planJsonSchema(PRODUCTS).properties));
}

function steps() {
  const kinds = planJsonSchema(PRODUCTS).$defs.step.anyOf;
  const isCommon = (key) => key in commonStep.shape;
  const keysOf = ({ properties }, keep) => Object.fromEntries(Object.entries(properties).filter(([key]) => keep(key)));
  const rows = kinds.flatMap((kind) => {
    const { [kind.title]: own, ...beside } = keysOf(kind, (key) => !isCommon(key));
    const besideRows = keyRows(beside).map(([key, ...rest]) => [`${key}, beside ${code(kind.title)}`, ...rest]);
    return [
      [`**${code(kind.title)}**`, "", kind.description],
      ...keyRows(own.properties, `${kind.title}.`),
      ...besideRows,
    ];
  });
  return `${table(KEY_HEADER, rows)}\n\nEvery step also takes:\n\n${table(KEY_HEADER, keyRows(keysOf(kinds[0], isCommon)))}`;
}
