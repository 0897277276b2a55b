import { codeOf, messageOf } from "../model/errors.ts";
import type { HostCapture } from "../model/evidence.ts";

export const MANIFEST = "manifest.json";

export interface Note {
  name: string;
  reason: string;
}

/** What a capture or a bundle holds. Names start at the manifest's folder. */
export interface Manifest {
  hosts: HostCapture[];
  taken: { name: string; bytes: number; exitCode?: number }[];
  cutShort: Note[];
  missing: Note[];
}

export function emptyManifest(): Manifest {
  return { hosts: [], taken: [], cutShort: [], missing: [] };
}

export function isDiskFull(error: unknown): boolean {
  return codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT";
}

export function reasonOf(error: unknown): string {
  return isDiskFull(error) ? "the disk that holds the run folder is full" : messageOf(error);
}
