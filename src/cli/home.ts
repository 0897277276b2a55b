import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { definedOnly } from "../model/defined-only.ts";

export function rerackHome(): string {
  const { RERACK_HOME, XDG_STATE_HOME } = process.env;
  return resolve(RERACK_HOME || join(XDG_STATE_HOME || join(homedir(), ".local/state"), "rerack"));
}

/** The site's own folders of signatures: the one in `RERACK_HOME`, if it is there, and those that were named. */
export function siteSignatureDirs(named: string[] = []): string[] {
  const standing = join(rerackHome(), "signatures");
  return [...(existsSync(standing) ? [standing] : []), ...named.map((dir) => resolve(dir))];
}

export function environment(): Record<string, string> {
  return definedOnly(process.env) as Record<string, string>;
}
