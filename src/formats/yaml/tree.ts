// From a parsed YAML document to plain values, and back to their places.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, visit } from "yaml";

/** How many values a file may come to once its aliases are expanded. */
const MAX_YAML_VALUES = 500_000;
const MAX_DEPTH = 100;

/** A `!vault` value, which only Ansible can read. */
export class VaultValue {}

export type YamlPath = readonly PropertyKey[];

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof VaultValue);
}

type Resolve = (node: unknown) => unknown;

// One pass for all aliases: the library searches the document anew for each.
export function aliasResolver(document: Document): Resolve {
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return (node) => (isAlias(node) ? targets.get(node) : node);
}

export function toValue(root: unknown, resolve: Resolve, refuse: (node: unknown, message: string) => Error): unknown {
  let count = 0;
  function convert(written: unknown, depth: number): unknown {
    const node = resolve(written);
    if (node === undefined)
      throw refuse(written, "this alias has no anchor above it. Quote a value that starts with *.");
    if (++count > MAX_YAML_VALUES || depth > MAX_DEPTH) {
      const limits = `${MAX_YAML_VALUES} values or ${MAX_DEPTH} levels`;
      throw refuse(written, `with its aliases expanded, the file has more than ${limits}. Use fewer aliases.`);
    }
    if (isSeq(node)) return node.items.map((item) => convert(item, depth + 1));
    if (isScalar(node)) {
      if (node.tag === "!vault") return new VaultValue();
      return node.type === "PLAIN" && /^(~|null|Null|NULL|)$/.test(String(node.value ?? "")) ? null : node.value;
    }
    if (!isMap(node)) return null;
    const merged: [string, unknown][] = [];
    const own: [string, unknown][] = [];
    for (const pair of node.items) {
      const key = convert(pair.key, depth + 1);
      if (typeof key === "object" && key !== null) throw refuse(node, "a value that starts with {{ needs quotes.");
      const value = convert(pair.value, depth + 1);
      if (key === "<<") merged.unshift(...[value].flat().filter(isMapping).reverse().flatMap(Object.entries));
      else own.push([String(key), value]);
    }
    return Object.fromEntries([...merged, ...own]);
  }
  return convert(root, 0);
}

export interface Located {
  node?: unknown;
  offset?: number;
}

export function locateIn(root: unknown, path: YamlPath, resolve: Resolve): Located {
  let found: Located = { node: root, offset: isNode(root) ? root.range?.[0] : 0 };
  for (const key of path) {
    const child = childOf(resolve(found.node), key, resolve);
    if (!child) return { offset: found.offset };
    found = child;
  }
  return { node: resolve(found.node), offset: found.offset };
}

function childOf(parent: unknown, key: PropertyKey, resolve: Resolve): Located | undefined {
  const startOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);
  if (isSeq(parent)) {
    const node = parent.items[Number(key)];
    return node === undefined ? undefined : { node, offset: startOf(node) };
  }
  if (!isMap(parent)) return undefined;
  const nameOf = (pair: { key: unknown }): string => String(isScalar(pair.key) ? pair.key.value : "");
  const pair =
    parent.items.find((item) => nameOf(item) === key) ??
    parent.items.find((item) => nameOf(item).toLowerCase() === String(key).toLowerCase());
  if (pair) return { node: pair.value, offset: startOf(pair.key) };
  const merge = resolve(parent.items.find((item) => nameOf(item) === "<<")?.value);
  const sources = isSeq(merge) ? merge.items : [merge];
  return sources.map((source) => childOf(resolve(source), key, resolve)).find(Boolean);
}
