// The build replaces this file with its result, so the command never parses these files: see scripts/bundle.js.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { packageFile } from "../../files/package-files.ts";
import { type Compiled, compile } from "./pattern.ts";
import type { Signature } from "./signature.ts";

export function builtInSignatureFiles(): string[] {
  const products = packageFile("src/products");
  const productDirs = readdirSync(products).map((name) => join(products, name));
  const dirs = [...productDirs.sort(), packageFile("src/diagnose")].map((dir) => join(dir, "signatures"));
  const filesIn = (dir: string): string[] => readdirSync(dir).map((name) => join(dir, name));
  return dirs.filter((dir) => existsSync(dir)).flatMap((dir) => filesIn(dir).sort());
}

/** They are not checked here: the tests do that. */
export function builtInSignatures(): Compiled[] {
  const signatures = builtInSignatureFiles().flatMap((file): Signature[] => parse(readFileSync(file, "utf8")));
  return signatures.map((signature) => compile({ ...signature, examples: [], counterexamples: [] }));
}
