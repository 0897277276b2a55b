// The build replaces this file with its result, so the command never parses these files: see scripts/bundle.js.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../files/package-files.ts";
import { readYamlFile } from "../../formats/yaml/file.ts";
import { literalsOf, type MatcherLiterals } from "./matcher.ts";
import type { Signature } from "./signature.ts";

export function builtInSignatureFiles(): string[] {
  const products = packageFile("src/products");
  const productDirs = readdirSync(products).map((name) => join(products, name));
  const dirs = [...productDirs.sort(), packageFile("src/diagnose")].map((dir) => join(dir, "signatures"));
  const filesIn = (dir: string): string[] => readdirSync(dir).map((name) => join(dir, name));
  return dirs.filter((dir) => existsSync(dir)).flatMap((dir) => filesIn(dir).sort());
}

/** They are not checked here: the tests do that. */
export function builtInSignatures(): Signature[] {
  const signatures = builtInSignatureFiles().flatMap((file) => readYamlFile(file).value as Signature[]);
  return signatures.map((signature) => {
    // The reader gives every scalar as text.
    const weight = signature.weight && Number(signature.weight);
    return { ...signature, weight, examples: [], counterexamples: [] };
  });
}

export function builtInLiterals(): MatcherLiterals {
  return literalsOf(builtInSignatures());
}
