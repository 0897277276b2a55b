import { ReleaseError } from "../../../model/release.ts";

export const ARCHITECTURES = { amd64: "x86_64", arm64: "aarch64", ppc64le: "ppc64le", s390x: "s390x", multi: "multi" };
export type Architecture = keyof typeof ARCHITECTURES;

/** `architecture` is the one that the name itself says. */
export type ReleaseName = { architecture?: Architecture } & (
  | { kind: "image"; image: string }
  /** A folder on the mirror. */
  | { kind: "version" | "alias"; folder: string }
  /** Without `build`, its latest. `stream` has no architecture in it. */
  | { kind: "stream"; stream: string; build?: string; isOkd: boolean }
);

const ARCHITECTURE = /-(amd64|x86_64|arm64|aarch64|ppc64le|s390x|multi)(?=-\d{4}-|$)/;
const STREAM = /^(\d+\.\d+\.0-0\.[a-z][a-z-]*|\d+-[a-z][a-z-]*)$/;

export function parseReleaseName(name: string): ReleaseName {
  if (/^[\w[][^\s@]*\/\S+$/.test(name) && !name.includes("://")) return { kind: "image", image: name };
  const architecture = architectureOf(ARCHITECTURE.exec(name)?.[1] ?? "");
  const plain = name.replace(ARCHITECTURE, "").replace(/^v(?=\d)/, "");
  if (/^\d+\.\d+\.\d+(-(rc|ec)\.\d+)?$/.test(plain)) return { kind: "version", folder: plain, architecture };
  if (/^\d+\.\d+$/.test(plain)) return { kind: "alias", folder: `stable-${plain}`, architecture };
  if (/^(stable|fast|candidate|latest)(-\d+\.\d+)?$/.test(plain)) return { kind: "alias", folder: plain, architecture };
  const isOkd = /okd|scos/.test(plain);
  const [, major, isPreview] = /^(\d+)\.\d+\.\d+-okd-scos\.(ec\.)?\d+$/.exec(plain) ?? [];
  const stream = major
    ? `${major}-scos-${isPreview ? "next" : "stable"}`
    : plain.replace(/-\d{4}-\d\d-\d\d-\d{6}$/, "");
  if (STREAM.test(stream))
    return { kind: "stream", stream, build: stream === plain ? undefined : name, isOkd, architecture };
  throw new ReleaseError(
    `"${name}" is no release's name. Give a version (4.19.3), an alias (stable-4.19), a stream (4.20.0-0.nightly), one of its builds, or a pull spec.`,
    { isPermanent: true },
  );
}

/** In either spelling. */
export function architectureOf(word: string): Architecture | undefined {
  return (Object.keys(ARCHITECTURES) as Architecture[]).find((name) => name === word || ARCHITECTURES[name] === word);
}

/** A release candidate comes before its release, and `4.19.10` after `4.19.9`. */
export function compareVersions(one: string, other: string): number {
  const spelt = (version: string): string => (version.includes("-") ? version : `${version}-z`);
  return spelt(one).localeCompare(spelt(other), "en", { numeric: true });
}
