import * as z from "zod";
import { timeout } from "../formats/schema-parts.ts";
import type { Plan } from "../model/plan.ts";

const DEFAULTS = { confirmTimeout: 60, fetchTimeout: 600, liveTimeout: 1200 };

export const settingsSchema = z.strictObject({
  confirmTimeout: timeout.optional().describe("How long a BMC may stay busy, or take to carry out a command"),
  fetchTimeout: timeout.optional().describe("How long after power-on a BMC may take to start reading the ISO"),
  liveTimeout: timeout.optional().describe("How long a host booted from liveIso may take to answer SSH"),
});

/** In seconds. */
export function settingsOf(plan: Plan): typeof DEFAULTS {
  return { ...DEFAULTS, ...(plan.settings.hardware as Partial<typeof DEFAULTS> | undefined) };
}
