import { lastLine } from "../formats/last-line.ts";
import type { HostItem } from "../model/evidence.ts";
import type { Job, JobResult } from "./batch.ts";
import { ARCHIVE_FACTOR } from "./cut-file.ts";
import type { EvidenceFolder, Saving } from "./evidence-folder.ts";

const MOST_VALUES = 300;
const MOST_LIST_BYTES = 1024 * 1024;
const ARCHIVE_NAME = /\.(?:tar|tgz|gz|xz|zst|bz2)$/;

/** Sets `$path` from `$1`. Under sudo, `~` and relative paths still start at the login user's home. */
export const RESOLVE_PATH = `
  home=$HOME; [ -z "$SUDO_USER" ] || home=$(getent passwd "$SUDO_USER" | cut -d: -f6)
  case $1 in /*) path=$1;; "~") path=$home;; "~/"*) path=$home/\${1#??};; *) path=$home/$1;; esac`;
const FIND_FILES = `${RESOLVE_PATH}
  IFS=; for match in $path; do find -L "$match" -maxdepth 8 -type f -print0; done`;
// The middle of a long file is not even sent. What is sent is still over the limit, so that the cut is made and noted.
const READ_FILE = `
  size=$(stat -Lc %s "$1") || exit
  if [ "$size" -le $(($2 * 2)) ]; then cat "$1"; else head -c "$2" "$1" && tail -c "$2" "$1" && echo "$size" >&2; fi`;

export interface HostWork {
  folder: EvidenceFolder;
  /** The host's folder, below the capture's. */
  prefix: string;
  maxFileBytes: number;
  enqueue(jobs: Job[]): void;
  onBroken(reason: string): void;
}

export function jobOf(item: HostItem, work: HostWork): Job {
  const { onlyIf } = item;
  if ("file" in item) {
    const list = ["sh", "-c", FIND_FILES, "sh", item.file];
    return { onlyIf, ...listJob(`files/${item.file}`, list, "\0", work, (path) => fileJob(path, work)) };
  }
  if (!("list" in item)) return { onlyIf, ...savingJob(item.name, item.command, work) };
  const next = (value: string): Job => savingJob(item.name(value.trim()), item.command(value.trim()), work);
  return { onlyIf, ...listJob(item.name("*"), item.list, "\n", work, next) };
}

function fileJob(path: string, work: HostWork): Job {
  const limit = work.maxFileBytes * (ARCHIVE_NAME.test(path) ? ARCHIVE_FACTOR : 1);
  const command = ["sh", "-c", READ_FILE, "sh", path, String(limit)];
  return { ...savingJob(`files/${path}`, command, work), keepsStderrApart: true };
}

function problemOf(result: JobResult, command: string[]): string | undefined {
  if (result.outcome === "broken") return result.reason;
  if (result.outcome !== "ended") return `${command[0]} is not installed`;
  return result.exitCode === 0 ? undefined : lastLine(result.stderr) || undefined;
}

function savingJob(name: string, command: string[], work: HostWork): Job {
  let started: Saving | undefined;
  const saving = (): Saving => {
    started ??= work.folder.save(`${work.prefix}/${name}`);
    return started;
  };
  return {
    command,
    keepsStderrApart: ARCHIVE_NAME.test(name),
    write: (chunk) => void (chunk.length > 0 && saving().write(chunk)),
    finish(result) {
      if (result.outcome === "not-applicable") return;
      if (result.outcome === "broken") work.onBroken(`${name}: ${result.reason}`);
      const ended = result.outcome === "ended" ? result : undefined;
      const fullSize = Number(ended?.stderr) || undefined;
      saving().finish({ problem: problemOf(result, command), exitCode: ended?.exitCode, fullSize });
    },
  };
}

function listJob(
  name: string,
  command: string[],
  separator: string,
  work: HostWork,
  next: (value: string) => Job,
): Job {
  const chunks: Buffer[] = [];
  let bytes = 0;
  return {
    command,
    keepsStderrApart: true,
    write(chunk) {
      if (bytes < MOST_LIST_BYTES) chunks.push(chunk);
      bytes += chunk.length;
    },
    finish(result) {
      if (result.outcome === "not-applicable") return;
      if (result.outcome === "broken") work.onBroken(`${name}: ${result.reason}`);
      const listed = Buffer.concat(chunks).toString().split(separator);
      const values = [...new Set(listed)].filter((value) => value.trim() !== "");
      const tooMany = values.length > MOST_VALUES ? `only the first ${MOST_VALUES} were taken` : undefined;
      const problem = problemOf(result, command) ?? tooMany;
      if (problem) work.folder.missing(`${work.prefix}/${name}`, problem);
      work.enqueue(values.slice(0, MOST_VALUES).map(next));
    },
  };
}
