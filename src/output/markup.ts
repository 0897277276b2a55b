import { printable } from "../formats/text.ts";

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** HTML or XML that is safe to put into a document as it is. */
export class Markup {
  readonly source: string;
  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Markup | string | number | false | undefined | null | Content[];

/** A template for HTML or XML, in which every value is text unless this function made it. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s+/g, "\n") + sourceOf(values[index])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === undefined || content === null) return "";
  // XML cannot hold control characters, half a surrogate pair or U+FFFE and U+FFFF, even escaped.
  return String(content)
    .split("\n")
    .map(printable)
    .join("\n")
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"']/g, (character) => ESCAPES[character] ?? "");
}
