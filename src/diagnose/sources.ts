import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, relative, resolve } from "node:path";
import { formatSize } from "../formats/units.ts";
import { codeOf, messageOf } from "../model/errors.ts";
import { UsageError } from "../model/usage-error.ts";
import { decompress, HEAD_BYTES, MissingProgram, packingOf } from "./archive.ts";
import { type Bytes, peek, untilBroken } from "./byte-stream.ts";
import { isEvidence } from "./layout.ts";
import { tarEntries } from "./tar.ts";
import { asText } from "./text-forms.ts";

export interface Limits {
  /** Layers of packing: a .tar.gz is two. */
  nesting: number;
  /** Of all that is unpacked from one file on disk. */
  unpackedBytes: number;
  files: number;
}

export const LIMITS: Limits = { nesting: 8, unpackedBytes: 8e9, files: 100_000 };

export interface Source {
  /** As shown to the user. A file in an archive is `archive/path`. */
  file: string;
  /** From the name of the folder or archive that was asked for on, so that nothing above it is taken for a layout. */
  path: string;
  /** UTF-8. It must be read before the next source is asked for. */
  text: Bytes;
}

export interface SourceOptions {
  root?: string;
  signal?: AbortSignal;
  limits?: Limits;
  warn(message: string): void;
}

type Named = Omit<Source, "text">;

/** Every log in the given files, folders and archives; `-` is stdin. Nothing is unpacked to disk. */
export async function* readSources(paths: string[], options: SourceOptions): AsyncIterable<Source> {
  const { root, signal, warn, limits = LIMITS } = options;
  const damaged = new Set<string>();
  let files = 0;

  async function* open(named: Named, bytes: Bytes, depth: number, budget: { left: number }): AsyncIterable<Source> {
    const onError = (error: unknown): void => {
      // Damage shows again in each layer inside the damaged one.
      if (!damaged.has(named.file)) warn(problemOf(named.file, error));
      damaged.add(named.file);
    };
    const { head, all } = await peek(untilBroken(bytes, onError), HEAD_BYTES);
    const packing = packingOf(head);
    if (head.length === 0 && damaged.has(named.file)) return;
    const wasNamed = !named.path.includes("/");
    if (wasNamed && head.length === 0) warn(`${named.file} is empty.`);
    if (!packing) {
      const text = asText(head, stopping(all, signal));
      if (text) yield { ...named, text };
    } else if (packing === "zip") warn(`${named.file} is a zip archive, which is not read. Unpack it first.`);
    else if (depth >= limits.nesting)
      warn(`${named.file} is packed more than ${limits.nesting} layers deep. Unpack it first.`);
    else if (packing !== "tar") {
      const unpacked = limited(decompress(all, packing), budget, limits);
      try {
        yield* open(named, unpacked, depth + 1, budget);
        // The checksum comes last, and a program that unpacks ends only once it has been read.
        for await (const _ of stopping(unpacked, signal));
      } catch (error) {
        onError(error);
      }
    } else {
      try {
        for await (const entry of tarEntries(stopping(all, signal))) {
          if (!isEvidence(entry.name) || !admit()) continue;
          const inner = { file: `${named.file}/${entry.name}`, path: `${named.path}/${entry.name}` };
          yield* open(inner, untilBroken(entry.bytes, onError), depth + 1, budget);
        }
      } catch (error) {
        onError(error);
      }
    }
  }

  function admit(): boolean {
    if (++files === limits.files + 1) warn(`Only the first ${limits.files} files were read. Name a smaller folder.`);
    return files <= limits.files;
  }

  async function* openFile(file: string, path: string): AsyncIterable<Source> {
    const stream = file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 256 * 1024 });
    const shown = file === "-" ? "stdin" : (root && relative(root, file)) || file;
    try {
      yield* open({ file: shown, path }, stream, 0, { left: limits.unpackedBytes });
    } finally {
      stream.destroy();
    }
  }

  async function* walk(top: string, below: string): AsyncIterable<Source> {
    const entries = await readdir(join(top, below), { withFileTypes: true }).catch((error) => {
      warn(problemOf(join(top, below), error));
      return [];
    });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(below, entry.name);
      if (signal?.aborted || !isEvidence(entry.isDirectory() ? `${path}/` : path)) continue;
      // A link to a folder is not followed, as it may lead in a circle.
      const target = entry.isSymbolicLink() ? await stat(join(top, path)).catch(() => undefined) : entry;
      if (entry.isDirectory()) yield* walk(top, path);
      else if (target?.isFile() && admit()) yield* openFile(join(top, path), join(basename(resolve(top)), path));
    }
  }

  for (const path of new Set(paths)) {
    if (path !== "-" && (await isFolder(path))) yield* walk(path, "");
    else yield* openFile(path, basename(path));
  }
}

async function isFolder(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isDirectory();
  } catch (error) {
    if (codeOf(error) === "ENOENT") throw new UsageError(`There is no file or folder ${path}. Check the path.`);
    throw new UsageError(problemOf(path, error));
  }
}

class TooLarge extends Error {}

async function* limited(bytes: Bytes, budget: { left: number }, limits: Limits): Bytes {
  for await (const chunk of bytes) {
    yield chunk;
    budget.left -= chunk.length;
    if (budget.left < 0) throw new TooLarge(formatSize(limits.unpackedBytes));
  }
}

async function* stopping(bytes: Bytes, signal: AbortSignal | undefined): Bytes {
  for await (const chunk of bytes) {
    if (signal?.aborted) return;
    yield chunk;
  }
}

function problemOf(file: string, error: unknown): string {
  if (error instanceof MissingProgram)
    return `${file} was not read: it needs the program ${error.message}. Install that.`;
  if (error instanceof TooLarge) return `${file} unpacks to more than ${error.message}. The rest was not read.`;
  const code = codeOf(error);
  if (code?.startsWith("E")) return `Cannot read ${file} (${code}). Check its permissions.`;
  return `${file} is cut short or damaged (${messageOf(error)}). What it holds up to there was read.`;
}
