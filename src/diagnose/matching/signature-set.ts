import { builtInLiterals, builtInSignatures } from "./built-in.ts";
import { createMatcher, type Matcher } from "./matcher.ts";
import { isHint, type Signature } from "./signature.ts";

/** Each matcher is built when it is first asked for, so a step that passes pays for little or nothing. */
export interface SignatureSet {
  all(): Matcher;
  /** Only the signatures with `watch`, and those that silence or clear them. A guess is never watched. */
  watched(): Matcher;
}

/** The built-in signatures and a site's own, which replace built-in ones of the same id. */
export function createSignatureSet(site: Signature[] = []): SignatureSet {
  const siteIds = new Set(site.map(({ id }) => id));
  const isWatched = (signature: Signature): boolean =>
    signature.category === "none" || (signature.watch !== undefined && !isHint(signature));
  const load = (): Signature[] => [...site, ...builtInSignatures().filter(({ id }) => !siteIds.has(id))];
  let all: Matcher | undefined;
  let watched: Matcher | undefined;
  return {
    all: () => (all ??= createMatcher(load(), site.length === 0 ? builtInLiterals() : undefined)),
    watched: () => (watched ??= createMatcher(load().filter(isWatched))),
  };
}
