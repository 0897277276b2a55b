import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { packageVersion } from "../files/package-files.ts";
import type { Bytes } from "../formats/byte-stream.ts";
import { HEAD_BYTES } from "../formats/packing.ts";
import type { Secrets } from "../model/secrets.ts";
import { type Archive, createArchive } from "./bundle-archive.ts";
import { isPlain, sourcesOf } from "./bundle-sources.ts";
import { emptyManifest, isDiskFull, MANIFEST, type Manifest, reasonOf } from "./manifest.ts";
import { safePart, uniqueNames } from "./names.ts";

const INTERRUPTED = "the bundling was interrupted";

interface BundleOrder {
  file: string;
  root: string;
  /** Files and folders, relative to `root`. */
  skip: string[];
  secrets: Secrets;
  maxFileBytes: number;
  signal?: AbortSignal;
}

/** Packs a folder, redacted, into one tar.gz. It never throws: `problem` says why the bundle is not whole. */
export async function writeBundle(order: BundleOrder): Promise<{ problem?: string }> {
  const { file, root, secrets, signal } = order;
  const top = safePart(basename(root));
  const manifest = emptyManifest();
  try {
    const archive = await createArchive(file);
    const lostToFullDisk = await addFiles(order, archive, top, manifest);
    const text = JSON.stringify({ rerack: packageVersion(), createdAt: new Date(), ...manifest }, null, 2);
    await archive.add(`${top}/${MANIFEST}`, [Buffer.from(`${secrets.redact(text)}\n`)], Number.POSITIVE_INFINITY);
    await archive.close();
    if (lostToFullDisk) throw lostToFullDisk;
    return signal?.aborted ? { problem: "The bundling was interrupted. Its manifest lists what is missing." } : {};
  } catch (error) {
    if (!isDiskFull(error)) return { problem: `Cannot write ${file}: ${reasonOf(error)}.` };
    return {
      problem: `The disk is full, so ${file} holds only a part. Free some space.`,
    };
  }
}

/** Gives the error of a full disk, after which smaller files may still have fitted. */
async function addFiles(order: BundleOrder, archive: Archive, top: string, manifest: Manifest): Promise<unknown> {
  const { root, secrets, maxFileBytes, signal } = order;
  const claim = uniqueNames();
  claim(MANIFEST);
  let diskError: unknown;
  for await (const path of filesBelow(order, "", manifest)) {
    try {
      if (signal?.aborted) throw new Error(INTERRUPTED);
      if (path.endsWith(`evidence/${MANIFEST}`)) await adoptNotes(root, path, manifest);
      const { bytes, fullSize } = await readEnds(join(root, path), maxFileBytes);
      for await (const source of sourcesOf({ name: path, bytes: stopping(bytes, signal) }, manifest)) {
        const name = claim(secrets.redact(source.name));
        const cut = await archive.add(`${top}/${name}`, redacted(source.bytes, secrets), maxFileBytes, fullSize);
        manifest.taken.push({ name, bytes: cut.bytes });
        if (cut.reason) manifest.cutShort.push({ name, reason: cut.reason });
      }
    } catch (error) {
      manifest.missing.push({ name: path, reason: reasonOf(error) });
      if (isDiskFull(error)) diskError = error;
    }
  }
  return diskError;
}

/** A folder's files come before its folders, so that a bundle that is cut short holds the run's record. */
async function* filesBelow(order: BundleOrder, below: string, manifest: Manifest): AsyncIterable<string> {
  const { root, file, skip } = order;
  const entries = await readdir(join(root, below), { withFileTypes: true }).catch((error) => {
    manifest.missing.push({ name: below, reason: reasonOf(error) });
    return [];
  });
  const skipped = [relative(root, file), ...skip].map((path) => join(path, "."));
  const wanted = entries
    .filter(({ name }) => !name.startsWith(".") && !skipped.includes(join(below, name)))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of wanted) if (entry.isFile()) yield join(below, entry.name);
  for (const entry of wanted) if (entry.isDirectory()) yield* filesBelow(order, join(below, entry.name), manifest);
}

/** What a capture could not get is missing from the bundle too. */
async function adoptNotes(root: string, path: string, manifest: Manifest): Promise<void> {
  const capture: Partial<Manifest> = JSON.parse(await readFile(join(root, path), "utf8"));
  for (const list of ["cutShort", "missing"] as const) {
    for (const { name, reason } of capture[list] ?? [])
      manifest[list].push({ name: join(dirname(path), name), reason });
  }
  manifest.hosts = capture.hosts ?? manifest.hosts;
}

/** Skips the middle of a very long log. The seam falls in what the cut, made after redaction, then drops. */
async function readEnds(path: string, maxBytes: number): Promise<{ bytes: Bytes; fullSize?: number }> {
  const { size } = await stat(path);
  const reach = maxBytes + 1024 * 1024;
  const part = (start: number, length: number): Bytes => createReadStream(path, { start, end: start + length - 1 });
  async function* chain(...parts: [number, number][]): Bytes {
    for (const [start, length] of parts) if (length > 0) yield* part(start, length);
  }
  if (size > 2 * reach) {
    for await (const head of part(0, HEAD_BYTES)) {
      if (await isPlain(head)) return { bytes: chain([0, reach], [size - reach, reach]), fullSize: size };
    }
  }
  return { bytes: chain([0, size]) };
}

async function* stopping(bytes: Bytes, signal: AbortSignal | undefined): Bytes {
  for await (const chunk of bytes) {
    if (signal?.aborted) throw new Error(INTERRUPTED);
    yield chunk;
  }
}

async function* redacted(bytes: Bytes, secrets: Secrets): Bytes {
  const masker = secrets.createMasker();
  for await (const chunk of bytes) yield masker.push(chunk);
  yield masker.flush();
}
