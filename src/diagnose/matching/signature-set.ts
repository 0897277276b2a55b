import { builtInSignatures } from "./built-in.ts";
import { createMatcher, type Matcher } from "./matcher.ts";
import { type Compiled, compile } from "./pattern.ts";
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
  const isWatched = ({ signature }: Compiled): boolean =>
    signature.category === "none" || (signature.watch !== undefined && !isHint(signature));
  let compiled: Compiled[] | undefined;
  const load = (): Compiled[] =>
    (compiled ??= [...site.map(compile), ...builtInSignatures().filter(({ signature }) => !siteIds.has(signature.id))]);
  let all: Matcher | undefined;
  let watched: Matcher | undefined;
  return {
    all: () => (all ??= createMatcher(load())),
    watched: () => (watched ??= createMatcher(load().filter(isWatched))),
  };
}
