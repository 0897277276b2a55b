import * as z from "zod";
import { flag, text, timeout } from "../formats/schema-parts.ts";
import type { Plan } from "../model/plan.ts";

export const settingsSchema = z
  .strictObject({
    confirmTimeout: timeout.prefault("60s").describe("How long a BMC may stay busy, or take to carry out a command."),
    restartTimeout: timeout.prefault("5m").describe("How long a step waits for a BMC that does not answer."),
    fetchTimeout: timeout
      .prefault("10m")
      .describe("How long after power-on a BMC may take to start reading the ISO. It must cover the host's POST."),
    liveTimeout: timeout.prefault("20m").describe("How long a host booted from `liveIso` may take to answer SSH."),
    recordConsole: flag.prefault(true).describe("Read the serial consoles. False leaves them to other readers."),
    certificate: text.optional().describe("A PEM file with the certificate and key for serving over HTTPS."),
  })
  .describe("Settings for the steps that use BMCs.");

type Settings = z.infer<typeof settingsSchema>;

/** Times are in seconds. */
export function settingsOf(plan: Plan): Settings {
  return (plan.settings.hardware as Settings | undefined) ?? settingsSchema.parse({});
}
