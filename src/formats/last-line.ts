import { printable } from "./text.ts";

/** A program's last words, fit for a message. Empty where it said nothing. */
export function lastLine(output: string): string {
  return printable(output.trim().split("\n").at(-1) ?? "");
}
