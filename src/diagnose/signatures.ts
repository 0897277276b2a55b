import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packageFile } from "../files/package-files.ts";
import { codeOf, messageOf } from "../model/errors.ts";
import { UsageError } from "../model/usage-error.ts";
import { createMatcher, type Matcher } from "./matcher.ts";
import type { Signature } from "./signature.ts";
import { readSignatureFile } from "./signature-file.ts";

/** Each matcher is built when it is first asked for, so a step that passes pays for little or nothing. */
export interface SignatureSet {
  all(): Matcher;
  /** Only the signatures with `watch`, and those that silence or clear them. */
  watched(): Matcher;
}

/** The built-in signatures and a site's own, which replace built-in ones of the same id. Throws `UsageError`. */
export function loadSignatures(siteDirs: string[]): SignatureSet {
  const site = readSiteSignatures(siteDirs);
  const siteIds = new Set(site.map(({ id }) => id));
  const matcherOf = (builtIn: Signature[], own: Signature[]): Matcher =>
    createMatcher([...own, ...builtIn.filter(({ id }) => !siteIds.has(id))]);
  const isWatched = ({ watch, category }: Signature): boolean => watch !== undefined || category === "none";
  let all: Matcher | undefined;
  let watched: Matcher | undefined;
  return {
    all: () => (all ??= matcherOf(readBuiltIn(/^/), site)),
    watched: () => (watched ??= matcherOf(readBuiltIn(/^ {2}(watch:|category: none)/m), site.filter(isWatched))),
  };
}

export function builtInSignatureFiles(): string[] {
  const products = packageFile("src/products");
  const productDirs = existsSync(products) ? readdirSync(products).map((name) => join(products, name)) : [];
  const dirs = [...productDirs.sort(), packageFile("src/diagnose")].map((dir) => join(dir, "signatures"));
  return dirs.filter((dir) => existsSync(dir)).flatMap(yamlFilesIn);
}

// The tests check these files. Parsing is most of the cost of loading, so unwanted entries and the examples are cut first.
function readBuiltIn(wanted: RegExp): Signature[] {
  const entries = builtInSignatureFiles().flatMap((file) => readFileSync(file, "utf8").split(/^(?=- id:)/m));
  const kept = entries
    .filter((entry) => wanted.test(entry))
    .map((entry) => entry.replace(/^ {2}examples:[\s\S]*/m, ""));
  const signatures: Signature[] = parse(kept.join("")) ?? [];
  return signatures.map((signature) => ({ ...signature, examples: [], counterexamples: [] }));
}

function readSiteSignatures(dirs: string[]): Signature[] {
  const places = new Map<string, string>();
  const files = new Set(dirs.flatMap(yamlFilesIn));
  return [...files].flatMap(readSignatureFile).map(({ signature, place }) => {
    const earlier = places.get(signature.id);
    if (earlier) throw new UsageError(`${place}: the id ${signature.id} is already used at ${earlier}. Rename one.`);
    places.set(signature.id, place);
    return signature;
  });
}

function yamlFilesIn(dir: string): string[] {
  try {
    if (!statSync(dir).isDirectory()) return [dir];
    const names = readdirSync(dir).filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name));
    return names.sort().map((name) => join(dir, name));
  } catch (error) {
    throw new UsageError(
      `Cannot read the signatures in ${dir} (${codeOf(error) ?? messageOf(error)}). Check the path.`,
    );
  }
}
