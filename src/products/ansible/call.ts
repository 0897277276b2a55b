import { basename } from "node:path";
import { readSmallFile } from "../../files/small-file.ts";
import type { Lab } from "../../model/lab.ts";
import { allSteps, type Plan, type Step } from "../../model/plan.ts";
import { onlyPrints, type PlaybookArguments, parseArguments, valuesOf, withLimit } from "./arguments.ts";
import { builtInPlaybook } from "./built-in.ts";
import { type AnsibleConfig, readConfig } from "./config-file.ts";

export const TOOL = "ansible-playbook";

export interface PlaybookConfig {
  [TOOL]: string[];
}

/** One call of ansible-playbook, with all that decides what it does. */
export interface PlaybookCall {
  /** Absent for a playbook given to `rerack check`. */
  step?: Step;
  /** With the paths of built-in playbooks filled in. */
  words: string[];
  args: PlaybookArguments;
  cwd: string;
  env: Record<string, string>;
  config: AnsibleConfig;
}

export function isPlaybookStep(step: Step): step is Step<PlaybookConfig> {
  return step.kind === TOOL;
}

export function argumentsOf(step: Step<PlaybookConfig>): PlaybookArguments {
  return parseArguments(step.config[TOOL]);
}

export function callOf(step: Step<PlaybookConfig>, lab: Lab): PlaybookCall {
  const positions = lab.plan.wrapped ? [] : argumentsOf(step).positions;
  const words = step.config[TOOL].map(
    (word, index) => (positions.includes(index) && builtInPlaybook(word, lab.plan.dir)) || word,
  );
  return { step, ...describe(withoutLeftOut(words, lab.plan), lab.plan.dir, { ...lab.env, ...step.env }) };
}

function withoutLeftOut(words: string[], { leftOut }: Plan): string[] {
  if (!leftOut) return words;
  // `all` does not hold the implicit localhost.
  const own = valuesOf(parseArguments(words), "--limit").at(-1) ?? "all,localhost";
  // Ansible splits at colons only where there is no comma.
  const separator = own.includes(":") && !own.includes(",") ? ":" : ",";
  return withLimit(words, [own, ...leftOut.map(({ name }) => `!${name}`)].join(separator));
}

/** Every call that would run tasks, in the plan's order. */
export function playbookCalls(lab: Lab): PlaybookCall[] {
  const { inspected, dir } = lab.plan;
  if (inspected) return isPlaybookFile(inspected) ? [describe([inspected], dir, lab.env)] : [];
  const calls = allSteps(lab.plan)
    .filter(isPlaybookStep)
    .map((step) => callOf(step, lab));
  return calls.filter((call) => !onlyPrints(call.args));
}

function describe(words: string[], cwd: string, env: Record<string, string>): PlaybookCall {
  return { words, args: parseArguments(words), cwd, env, config: readConfig(cwd, env) };
}

export function usesAnsible(plan: Plan): boolean {
  return plan.inspected ? isPlaybookFile(plan.inspected) : allSteps(plan).some(isPlaybookStep);
}

/** For messages: `site.yml`. */
export function labelOf({ playbooks }: PlaybookArguments): string {
  return playbooks.map((playbook) => basename(playbook)).join(", ") || TOOL;
}

// By its looks, so that a playbook with a syntax error still counts as one.
function isPlaybookFile(path: string): boolean {
  const text = readSmallFile(path) ?? "";
  const first = text.split(/[\r\n]/).find((line) => !/^\s*(#|---|%|$)/.test(line)) ?? "";
  return /^\s*[-[]/.test(first) && /\b(hosts|import_playbook)["']? *:/.test(text);
}
