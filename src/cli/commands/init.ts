import { lstatSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { didYouMean } from "../../formats/suggest.ts";
import { printable, quoteCommand } from "../../formats/text.ts";
import { UsageError } from "../../model/usage-error.ts";
import { type Draft, draftPlan } from "../init/draft.ts";
import { fittingTemplate, readFolder } from "../init/folder.ts";
import { summaryOf, TEMPLATE_NAMES, type TemplateName } from "../init/templates.ts";
import type { CommonOptions } from "../parse/options.ts";
import { planIn } from "../parse/plan-path.ts";
import { print, printJson } from "../terminal/streams.ts";

const PLAN_FILE = "rerack.yaml";

export async function initCommand(
  first: string | undefined,
  second: string | undefined,
  options: CommonOptions,
): Promise<number> {
  const { named, dir } = readOperands(first, second);
  const folder = readFolder(resolve(dir));
  const template = named ?? fittingTemplate(folder);
  if (!template) return listTemplates(options);
  const existing = planIn(dir) ?? [join(dir, PLAN_FILE)].find(isTaken);
  if (existing)
    throw new UsageError(`${existing} is already there, and stays as it is. Move it, or name another folder.`);

  const draft = await draftPlan(template, resolve(dir), folder);
  const { written, kept } = writeDraft(draft, dir);
  if (options.json) {
    const absolute = (files: string[]): string[] => files.map((file) => resolve(file));
    printJson({ template, plan: resolve(dir, PLAN_FILE), written: absolute(written), kept: absolute(kept) });
    return 0;
  }
  const where = dir === "." ? [] : [dir];
  const lines = [
    `Wrote ${written.join(", ")} from the ${template} template.`,
    ...kept.map((file) => `Kept your ${file}.`),
    ...draft.notes,
    "",
    "Read the plan, and replace each CHANGE-ME and each name under .invalid. Then:",
    ...new Set([...draft.plan.matchAll(/\{ env: (\w+) \}/g)].map(([, name]) => `  export ${name}=...`)),
    `  ${quoteCommand(["rerack", "check", ...where])}`,
    `  ${quoteCommand(["rerack", "run", "--dry-run", ...where])}`,
  ];
  print(lines.map(printable).join("\n"), process.stderr);
  return 0;
}

/** A lone operand that is no template may be the folder. */
function readOperands(first: string | undefined, second: string | undefined): { named?: TemplateName; dir: string } {
  const named = TEMPLATE_NAMES.find((name) => name === first);
  if (first !== undefined && !named) {
    if (second === undefined && statSync(first, { throwIfNoEntry: false })?.isDirectory()) return { dir: first };
    const hint = didYouMean(first, [...TEMPLATE_NAMES]);
    throw new UsageError(`There is no template "${first}".${hint} The templates are: ${TEMPLATE_NAMES.join(", ")}.`);
  }
  const dir = second || ".";
  if (statSync(dir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`${dir} is a file. Name a folder for the plan.`);
  }
  return { named, dir };
}

function listTemplates({ json }: CommonOptions): number {
  const templates = TEMPLATE_NAMES.map((name) => ({ name, summary: summaryOf(name) }));
  print("Nothing here shows which template fits. Name one: rerack init TEMPLATE [DIR]\n\n", process.stderr);
  if (json) printJson({ templates });
  else print(templates.map(({ name, summary }) => `${name.padEnd(23)}${summary}`).join("\n"));
  return 0;
}

function writeDraft(
  { plan, companions, recovered, folders }: Draft,
  dir: string,
): { written: string[]; kept: string[] } {
  for (const folder of [".", ...folders]) mkdirSync(join(dir, folder), { recursive: true });
  const files = [[PLAN_FILE, plan] as const, ...companions, ...recovered].map(([name, text]) => ({
    path: join(dir, name),
    text,
    mode: recovered.has(name) ? 0o600 : undefined,
  }));
  const kept = files.map(({ path }) => path).filter(isTaken);
  const fresh = files.filter(({ path }) => !kept.includes(path));
  for (const { path, text, mode } of fresh) writeFileSync(path, text, { flag: "wx", mode });
  return { written: fresh.map(({ path }) => path), kept };
}

// A dangling link counts too: writing to it would make a file somewhere else.
function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
