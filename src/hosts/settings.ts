import * as z from "zod";
import { flag, text, timeout } from "../formats/schema-parts.ts";
import type { Plan } from "../model/plan.ts";

const DEFAULTS = { confirmTimeout: 60, restartTimeout: 300, fetchTimeout: 600, liveTimeout: 1200, recordConsole: true };

export const settingsSchema = z.strictObject({
  confirmTimeout: timeout.optional().describe("How long a BMC may stay busy, or take to carry out a command"),
  restartTimeout: timeout.optional().describe("How long a step waits for a BMC that does not answer"),
  fetchTimeout: timeout.optional().describe("How long after power-on a BMC may take to start reading the ISO"),
  liveTimeout: timeout.optional().describe("How long a host booted from liveIso may take to answer SSH"),
  recordConsole: flag.optional().describe("Set it to false to leave the serial consoles to other readers"),
  certificate: text.optional().describe("A PEM file with the certificate and key for serving over HTTPS"),
});

/** Times are in seconds. */
export function settingsOf(plan: Plan): typeof DEFAULTS & { certificate?: string } {
  return { ...DEFAULTS, ...(plan.settings.hardware as z.infer<typeof settingsSchema> | undefined) };
}
