import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../../src/files/package-files.ts";
import { planJsonSchema } from "../../src/plan/json-schema.ts";
import { PRODUCTS } from "../../src/workflows/products.ts";
import { BLOCKS } from "./blocks.js";

const BLOCK = /^(<!-- generated: (\S+) -->\n).*?^(<!-- \/generated -->)/gms;

export function manualPages() {
  const names = readdirSync(packageFile("docs")).filter((name) => name.endsWith(".md"));
  return [packageFile("README.md"), ...names.map((name) => packageFile("docs", name))].filter(existsSync);
}

/** Each file whose generated parts differ from the source, with the text that it should have. */
export function staleDocs() {
  const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");
  const wanted = [
    ...manualPages().map((file) => ({ file, text: fillBlocks(read(file)) })),
    {
      file: packageFile("docs/plan.schema.json"),
      text: format(JSON.stringify(planJsonSchema(PRODUCTS), null, 2), "schema.json"),
    },
  ];
  return wanted.filter(({ file, text }) => text !== read(file));
}

export function fillBlocks(page) {
  return page.replace(BLOCK, (_, start, name, end) => {
    if (!BLOCKS[name])
      throw new Error(`no generated block is named ${name}. These are: ${Object.keys(BLOCKS).join(", ")}`);
    return format(`${start}\n${BLOCKS[name]()}\n\n${end}`, "block.md").trimEnd();
  });
}

/** As the formatter wants a file of this name. Where it is switched off, it prints the text as it is and exits 1. */
function format(text, name) {
  const options = { cwd: packageFile(), input: text, encoding: "utf8" };
  const args = ["format", `--stdin-file-path=${name}`];
  const { stdout, stderr } = spawnSync(packageFile("node_modules/.bin/biome"), args, options);
  if (!stdout) throw new Error(`biome could not format ${name}: ${stderr}`);
  return stdout;
}
