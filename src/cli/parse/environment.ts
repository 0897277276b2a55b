import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { definedOnly } from "../../model/defined-only.ts";

export function rerackHome(): string {
  const { RERACK_HOME, XDG_STATE_HOME } = process.env;
  return resolve(RERACK_HOME || join(XDG_STATE_HOME || join(homedir(), ".local/state"), "rerack"));
}

export function environment(): Record<string, string> {
  return definedOnly(process.env) as Record<string, string>;
}
