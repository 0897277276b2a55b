import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;

/** The licence of each library that is among a bundle's input files, which are given from `root`. */
export function noticesFor(inputs, root) {
  const folders = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => noticeOf(join(root, folder))).sort();
  return ["rerack includes these libraries.\n", ...new Set(notices)].join(`\n${"=".repeat(78)}\n`);
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map(read);
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const fallback = `By ${author?.name ?? author ?? "its authors"}. Its package has no licence text.`;
  return `${name} ${version}${license ? ` (${license})` : ""}\n\n${texts.join("\n\n") || fallback}\n`;
}
