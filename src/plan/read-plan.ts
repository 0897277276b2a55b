import { realpathSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { FileError, isMapping, readYamlFile, type YamlFile, type YamlPath } from "../formats/yaml/file.ts";

const MOST_FILES = 100;

/** Reads a plan with the files that it includes. Blocks are merged key by key, and a list is taken whole. */
export function readPlan(file: string): YamlFile {
  const own = readYamlFile(file);
  const layers: YamlFile[] = [];
  addLayers(own, [], layers);
  if (layers.length === 1) return own;
  const strongestFirst = layers.toReversed();
  const giver = (path: YamlPath): YamlFile =>
    strongestFirst.find(({ value }) => valueAt(value, path) != null) ??
    (path.length > 0 ? giver(path.slice(0, -1)) : own);
  return {
    ...own,
    text: layers.map(({ text }) => text).join("\n"),
    value: layers.map(({ value }) => value).reduce(merge),
    lineOf: (path) => giver(path).lineOf(path),
    fileOf: (path) => giver(path).file,
    isPlain: (path) => giver(path).isPlain(path),
  };
}

/** The files that a plan is made of, each as it is written. */
export function layersOf({ file }: YamlFile): YamlFile[] {
  const layers: YamlFile[] = [];
  addLayers(readYamlFile(file), [], layers);
  return layers;
}

/** The weakest first. */
function addLayers(yaml: YamlFile, within: string[], layers: YamlFile[]): void {
  const chain = [...within, realpathOf(yaml)];
  const listed = isMapping(yaml.value) ? [yaml.value.include ?? []].flat() : [];
  for (const [index, name] of listed.entries()) {
    const refuse = (message: string): FileError =>
      new FileError([{ file: yaml.file, line: yaml.lineOf(["include", index]), message: `include: ${message}` }]);
    if (typeof name !== "string" || name.includes("${")) throw refuse("expected a path, without variables.");
    if (layers.length + chain.length >= MOST_FILES) throw refuse(`a plan may be made of ${MOST_FILES} files at most.`);
    const included = readYamlFile(isAbsolute(name) ? name : join(dirname(yaml.file), name));
    if (chain.includes(realpathOf(included))) throw refuse(`${name} would include itself. Remove one of the includes.`);
    if (included.value !== null && !isMapping(included.value))
      throw refuse(`${name} must hold plan keys, such as \`ssh\`.`);
    addLayers(included, chain, layers);
  }
  layers.push(yaml);
}

function realpathOf({ path }: YamlFile): string {
  try {
    return realpathSync(path);
  } catch {
    // A pipe has no such path.
    return path;
  }
}

function merge(weak: unknown, strong: unknown): unknown {
  if (!isMapping(weak) || !isMapping(strong) || isSecret(strong)) return strong ?? weak;
  const keys = new Set([...Object.keys(weak), ...Object.keys(strong)]);
  return Object.fromEntries([...keys].map((key) => [key, merge(valueAt(weak, [key]), valueAt(strong, [key])) ?? null]));
}

/** `{ env: NAME }` replaces `{ file: PATH }`, and is not added to it. */
function isSecret(block: Record<string, unknown>): boolean {
  return Object.keys(block).length === 1 && typeof (block.env ?? block.file) === "string";
}

function valueAt(root: unknown, path: YamlPath): unknown {
  return path.reduce<unknown>(
    (value, key) => (Object.hasOwn(Object(value), key) ? Object(value)[key] : undefined),
    root,
  );
}
