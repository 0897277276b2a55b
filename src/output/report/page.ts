import type { RunStatus } from "../../model/event.ts";
import { type Content, Markup, markup } from "../markup.ts";
import { STYLESHEET } from "./stylesheet.ts";

interface Heading {
  status?: RunStatus;
  title: string;
  facts: Content[];
}

/** A whole document. Its policy forbids scripts and every request, whatever a log may have put into it. */
export function page({ status, title, facts }: Heading, ...body: Content[]): string {
  return markup`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="icon" href="data:,">
    <title>${title}</title>
    <style>${new Markup(STYLESHEET)}</style>
    </head>
    <body>
    <header class="${status ?? "skip"}">
    <h1>${status && badge(status)} ${title}</h1>
    <p>${facts.filter(Boolean).map((fact) => markup`<span>${fact}</span> `)}</p>
    </header>
    <main>${body}</main>
    </body>
    </html>
  `.source;
}

export function section(title: string, ...content: Content[]): Markup {
  return markup`<section><h2>${title}</h2>${content}</section>\n`;
}

export function badge(status: string, text: string = status): Markup {
  return markup`<span class="badge ${status}">${text}</span>`;
}

/** A fix marks its commands with backquotes. */
export function fixNote(fix: string | undefined): Content {
  const parts = fix?.split(/`([^`]+)`/).map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part));
  return fix && markup`<p class="fix"><b>Fix:</b> ${parts}</p>`;
}

export function details(summary: Content, ...content: Content[]): Markup {
  return markup`<details><summary>${summary}</summary>${content}</details>`;
}

/** Pairs of a label and its value. One without a value is left out. */
export function definitions(pairs: [string, Content][]): Markup {
  return markup`<dl>${pairs.map(([label, value]) => value && markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** `columns` are the classes of the cells. */
export function table(columns: string[], rows: Content[][], head?: string[]): Markup {
  const titles = head?.map((title, index) => markup`<th class="${columns[index]}">${title}</th>`);
  const body = rows.map(
    (row) => markup`<tr>${row.map((cell, index) => markup`<td class="${columns[index]}">${cell}</td>`)}</tr>\n`,
  );
  return markup`<div class="scroll"><table>${titles && markup`<thead><tr>${titles}</tr></thead>`}<tbody>${body}</tbody></table></div>`;
}
