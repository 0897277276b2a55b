import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "../model/errors.ts";
import { UsageError } from "../model/usage-error.ts";
import type { Signature } from "./matching/signature.ts";
import { readSignatureFile } from "./matching/signature-file.ts";
import { createSignatureSet, type SignatureSet } from "./matching/signature-set.ts";

export type { SignatureSet };

/** The built-in signatures, and a site's own from its folders. Throws `UsageError`. */
export function loadSignatures(siteDirs: string[]): SignatureSet {
  return createSignatureSet(readSiteSignatures(siteDirs));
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
