// The values that plans share. YAML scalars arrive as text, so each part converts its own.
import * as z from "zod";
import { parseDuration, parseSize } from "./units.ts";

const TRUE_WORDS = ["true", "yes", "on", "y"];
const FALSE_WORDS = ["false", "no", "off", "n"];

function converted<Value>(convert: (text: string) => Value | undefined, expected: string): z.ZodType<Value> {
  return z.union([z.string(), z.number(), z.boolean()], { error: `expected ${expected}` }).transform((raw, context) => {
    const value = convert(String(raw).trim());
    if (value === undefined) context.addIssue({ code: "custom", message: `expected ${expected}` });
    return value ?? z.NEVER;
  });
}

export function asBoolean(value: unknown): boolean | undefined {
  const word = String(value).toLowerCase();
  return TRUE_WORDS.includes(word) ? true : FALSE_WORDS.includes(word) ? false : undefined;
}

export const flag = converted(asBoolean, "true or false");

/** In seconds. */
export const duration = converted(parseDuration, "a duration with its unit, such as 90s, 20m or 1h30m");

export const timeout = duration.refine((seconds) => seconds > 0, "expected a duration above zero");

/** In bytes. */
export const size = converted(parseSize, "a size such as 20MB or 5GB");

export function wholeNumber(least: number, most: number): z.ZodType<number> {
  const inRange = (text: string): boolean => /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most;
  return converted((text) => (inRange(text) ? Number(text) : undefined), `a whole number from ${least} to ${most}`);
}

export const text = z.string().min(1, "expected a value that is not empty");

export function oneOrMany<Item>(item: z.ZodType<Item>, expected: string): z.ZodType<Item[]> {
  const many = z.array(item).min(1, `expected ${expected}`);
  return z.union([many, item.transform((one) => [one])], { error: `expected ${expected}` });
}

export const hostSelector = oneOrMany(text, '"all", or host names or roles');

/** The plan reader has already split a string into words. */
export const argumentList = z
  .array(z.string(), { error: "expected a list of arguments, or a string of them" })
  .min(1, "expected at least one argument")
  .meta({ title: "arguments" });
