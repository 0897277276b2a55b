import { createReadStream, createWriteStream, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import * as z from "zod";
import { entriesOf } from "../../../formats/archive-entries.ts";
import { decompress } from "../../../formats/packing.ts";
import type { Release } from "../../../model/plan.ts";
import { ReleaseError } from "../../../model/release.ts";
import { runProgram } from "../../../process/run-program.ts";
import { INSTALLER } from "../call.ts";
import { cachedFolder, cachePath } from "./cache.ts";
import { type Archive, archiveOf, releaseOnMirror } from "./mirror.ts";
import { ARCHITECTURES, architectureOf } from "./names.ts";
import { extract, NotInPayload } from "./payload.ts";
import { commandsFor } from "./target.ts";
import { type Fetching, getFile } from "./web.ts";

/** A folder with the release's `openshift-install` and `oc`. An installer is marked with one image in one registry. */
export function toolsOf(release: Release, work: Fetching): Promise<string> {
  const { installer, oc } = commandsFor(release.version, work.target);
  return cachedFolder(cachePath(work.lab, "tools", release.image, work.target.own, installer, oc), async (dir) => {
    await fetchProgram(oc, release, dir, work).catch((error) => {
      // The installer needs no `oc` of its very own build.
      if (!(error instanceof NotInPayload)) throw error;
    });
    await fetchProgram(installer, release, dir, work);
    if (installer !== INSTALLER) symlinkSync(installer, join(dir, INSTALLER));
  });
}

/** One that can read a release image: this machine's, or else the mirror's stable one. */
export async function anyOc(work: Fetching): Promise<string> {
  const own = work.lab.findTool("oc");
  if (own) return own;
  const { target } = work;
  const here = { ...work, target: { ...target, cluster: target.own } };
  const dir = await cachedFolder(
    cachePath(work.lab, "tools", "oc", target.own, String(target.hasOldGlibc)),
    async (draft) => {
      const { version } = await releaseOnMirror("stable", here);
      const archive = await archiveOf(commandsFor(version, target).oc, version, here);
      if (!archive) throw new ReleaseError("The mirror lists none for this machine.");
      await unpack(archive, draft, work);
    },
  ).catch((error) => {
    throw error instanceof ReleaseError
      ? new ReleaseError(`This release is read with oc, which is not on PATH. ${error.message}`)
      : error;
  });
  return join(dir, "oc");
}

async function fetchProgram(command: string, release: Release, dir: string, work: Fetching): Promise<void> {
  const archive = release.origin === "mirror" ? await archiveOf(command, release.version, work) : undefined;
  if (archive) await unpack(archive, dir, work);
  else await extract(command, release, dir, existsSync(join(dir, "oc")) ? join(dir, "oc") : await anyOc(work), work);
  if (!existsSync(join(dir, command.replace(/\..*/, ""))))
    throw new ReleaseError(`What was fetched for ${release.version} holds no ${command}.`, { isPermanent: true });
}

async function unpack({ url, sha256 }: Archive, dir: string, work: Fetching): Promise<void> {
  const file = cachePath(work.lab, "downloads", sha256);
  await getFile(url, sha256, file, work);
  for await (const { name, bytes } of entriesOf(decompress(createReadStream(file), "gzip"), "tar"))
    if (/^(oc|openshift-.*)$/.test(basename(name)))
      await pipeline(bytes, createWriteStream(join(dir, basename(name)), { mode: 0o755 }));
  rmSync(file, { force: true });
}

const iso = z.object({ iso: z.object({ disk: z.object({ location: z.string(), sha256: z.string() }) }) });
const coreos = z.object({ architectures: z.record(z.string(), z.unknown()) });
const metal = z.object({ artifacts: z.object({ metal: z.object({ formats: iso }) }) });

/** The CoreOS live ISO that this installer names for the control plane's architecture. */
export async function liveIsoOf(installer: string, work: Fetching): Promise<string> {
  const { lab, target, signal } = work;
  const ofMasters = architectureOf(target.install?.get("controlPlane", "architecture").text ?? "") ?? target.own;
  const architecture = ARCHITECTURES[target.cluster === "multi" ? ofMasters : target.cluster];
  const { stdout } = await runProgram([installer, "coreos", "print-stream-json"], {
    env: lab.env,
    signal,
    timeoutSeconds: 120,
  });
  const { location, sha256 } = isoIn(stdout, architecture);
  const name = basename(new URL(location).pathname);
  const dir = await cachedFolder(cachePath(lab, "isos", sha256, name), async (draft) => {
    const file = cachePath(lab, "downloads", sha256);
    await getFile(location, sha256, file, work);
    renameSync(file, join(draft, name));
  });
  return join(dir, name);
}

function isoIn(streamJson: string, architecture: string): { location: string; sha256: string } {
  try {
    return metal.parse(coreos.parse(JSON.parse(streamJson)).architectures[architecture]).artifacts.metal.formats.iso
      .disk;
  } catch {
    const message = `\`${INSTALLER} coreos print-stream-json\` names no live ISO for ${architecture}. Give the step an ISO of your own.`;
    throw new ReleaseError(message, { isPermanent: true });
  }
}
