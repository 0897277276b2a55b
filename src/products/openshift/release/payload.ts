// Reads a release image with `oc`, which alone can mark an installer with its release.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { parseImageName } from "../../../checks/registry.ts";
import { lastLine } from "../../../formats/last-line.ts";
import type { Release } from "../../../model/plan.ts";
import { ReleaseError } from "../../../model/release.ts";
import { runProgram } from "../../../process/run-program.ts";
import { mirrorsOf } from "../checks/release-image.ts";
import { mirrorRules } from "../config/cluster.ts";
import { cachePath } from "./cache.ts";
import { type Fetching, requireOnline } from "./web.ts";

const OC_SECONDS = 30 * 60;
const info = z.object({
  digest: z.string(),
  listDigest: z.string().optional(),
  metadata: z.object({ version: z.string() }).nullish(),
  references: z.object({ metadata: z.object({ name: z.string() }) }),
});

/** The payload has no such program. */
export class NotInPayload extends ReleaseError {}

/** The release that a pull spec means now, by its digest. A disconnected lab's mirrors are asked first. */
export async function pin(spec: string, oc: string, work: Fetching): Promise<Release> {
  const name = parseImageName(spec);
  if (!name)
    throw new ReleaseError(`"${spec}" is no pull spec. Write it as REGISTRY/REPOSITORY:TAG.`, { isPermanent: true });
  const separator = name.reference.includes(":") ? "@" : ":";
  const mirrors = work.target.install ? mirrorsOf(work.target.install, name) : [];
  const places = [
    ...mirrors.map(({ image }) => `${image.registry}/${image.repository}${separator}${image.reference}`),
    spec,
  ];
  const errors: unknown[] = [];
  work.onProgress(`Looking up ${spec}`);
  for (const place of places) {
    const text = await runOc(oc, ["info", "--output=json"], place, work).catch((error) => void errors.push(error));
    if (text === undefined) continue;
    const { digest, listDigest, metadata, references } = info.parse(JSON.parse(text));
    const image = `${name.registry}/${name.repository}@${listDigest || digest}`;
    return { version: metadata?.version ?? references.metadata.name, image, origin: "registry" };
  }
  throw errors[0];
}

export async function extract(
  command: string,
  release: Release,
  dir: string,
  oc: string,
  work: Fetching,
): Promise<void> {
  work.onProgress(`Extracting ${command} from ${release.version}`);
  await runOc(oc, ["extract", `--command=${command}`, `--to=${dir}`], release.image, work);
}

async function runOc(oc: string, args: string[], image: string, work: Fetching): Promise<string> {
  requireOnline(work);
  const { lab, target, signal } = work;
  const dir = mkdtempSync(`${cachePath(lab, "downloads", "oc")}-`);
  const file = (name: string, text: string): string => {
    writeFileSync(join(dir, name), text, { mode: 0o600 });
    return join(dir, name);
  };
  try {
    const [pullSecret, bundle] = ["pullSecret", "additionalTrustBundle"].map((key) => target.install?.get(key).text);
    const rules = (target.install ? mirrorRules(target.install) : []).map((rule) => ({
      source: rule.get("source").text,
      mirrors: rule.get("mirrors").items.map(({ text }) => text),
    }));
    const mirrorSet = {
      apiVersion: "config.openshift.io/v1",
      kind: "ImageDigestMirrorSet",
      spec: { imageDigestMirrors: rules },
    };
    const flags = [
      pullSecret && `--registry-config=${file("auth.json", pullSecret)}`,
      rules.length > 0 && `--idms-file=${file("mirrors.json", JSON.stringify(mirrorSet))}`,
      target.source.insecure && "--insecure",
    ].flatMap((flag) => flag || []);
    const env = bundle ? { ...lab.env, SSL_CERT_FILE: file("ca.pem", bundle) } : lab.env;
    const result = await runProgram([oc, "adm", "release", ...args, ...flags, "--", image], {
      env,
      signal,
      timeoutSeconds: OC_SECONDS,
    });
    if (result.exitCode === 0) return result.stdout;
    throw explain(lastLine(result.stderr) || "oc did not finish", image, Boolean(pullSecret));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function explain(said: string, image: string, hasPullSecret: boolean): ReleaseError {
  const quote = `(oc says: ${said.replace(/^error: /, "")})`;
  if (/unauthorized|authentication required|denied|no basic auth/i.test(said)) {
    const where = hasPullSecret ? "pullSecret in install-config" : "the file that REGISTRY_AUTH_FILE names";
    return new ReleaseError(
      `The registry refuses the login for ${image}: it has expired, or is missing ${quote}. Renew it in ${where}.`,
    );
  }
  if (/containing the desired command is not available|does not support the operating system/.test(said))
    return new NotInPayload(`${image} does not have that program for this machine ${quote}.`, { isPermanent: true });
  if (/manifest unknown|not found|name unknown|blob unknown/i.test(said))
    return new ReleaseError(`${image} is not in the registry: it has been pruned, or never was ${quote}.`, {
      isPermanent: true,
    });
  const fix = /HTTP response to HTTPS|x509/.test(said)
    ? "Put its CA into additionalTrustBundle, or set openshift.releaseSource.insecure."
    : "Check that this machine can reach the registry.";
  return new ReleaseError(`Cannot read ${image} ${quote}. ${fix}`);
}
