import { homedir } from "node:os";
import { basename, dirname, parse, resolve } from "node:path";
import { FileError, isMapping, placeIn, type YamlFile, type YamlPath } from "../formats/yaml/file.ts";
import { allSteps, awaitsAttempt, type CommandCheck, type Plan } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import { isSecretName } from "../redact/secret-names.ts";
import { basePlan } from "./base-plan.ts";
import { expand } from "./expand.ts";
import { readHosts, readSsh } from "./hosts.ts";
import { Problems } from "./problems.ts";
import { defaultPlan, planSchema, planSections, type WrittenPlan } from "./schema.ts";
import { SecretReader } from "./secrets.ts";
import { checkSelector, readSteps, type StepReading } from "./steps.ts";
import { type VariableSources, Variables } from "./variables.ts";

/** Makes a plan of a parsed file, or throws `FileError` with every problem in it. */
export function buildPlan(yaml: YamlFile, products: Product[], sources: Omit<VariableSources, "defaults">): Plan {
  if (!isMapping(yaml.value)) throw notAPlan(yaml);
  const file = yaml.path;
  const dir = dirname(file);
  const problems = new Problems(yaml);
  const kinds = products.flatMap((product) => product.stepKinds ?? []);
  const variables = new Variables({ ...sources, defaults: defaultsOf(yaml.value.vars) });
  const argumentKinds = kinds.filter((kind) => kind.takesArguments).map((kind) => kind.key);
  const expanded = expand(yaml.value, [], { variables, problems, argumentKinds }) as Record<string, unknown>;
  const written =
    (problems.parse(planSchema(products), expanded, []) as WrittenPlan | undefined) ?? soundParts(expanded);

  // An included file names its files from its own folder.
  const toPath = (path: string, at: YamlPath): string =>
    awaitsAttempt(path)
      ? path
      : resolve(
          yaml.fileOf ? dirname(yaml.fileOf(at)) : dir,
          path.replace(/^~(?=\/|$)/, () => sources.env.HOME ?? homedir()),
        );
  const secrets = new SecretReader(sources, toPath, problems);
  const hostReading = { yaml, secrets, problems, toPath };
  const stepReading = { yaml, kinds, problems, hostNames: hostNamesOf(expanded.hosts) };
  const ssh = readSsh(written.ssh, ["ssh"], hostReading);
  const tools = Object.entries(written.tools).map(([tool, path]) => [
    tool,
    path.includes("/") ? toPath(path, ["tools", tool]) : path,
  ]);
  const plan: Plan = {
    ...basePlan(written.name ?? defaultName(file), dir, written),
    file,
    vars: Object.fromEntries(variables.used),
    tools: Object.fromEntries(tools),
    assets: written.assets && toPath(written.assets, ["assets"]),
    ssh,
    hosts: readHosts(written.hosts, ssh, hostReading),
    prepare: readSteps(expanded.prepare, "prepare", stepReading),
    cleanup: readSteps(expanded.cleanup, "cleanup", stepReading),
    steps: readSteps(expanded.steps, "steps", stepReading),
    tests: readSteps(expanded.tests, "tests", stepReading),
    finally: readSteps(expanded.finally, "finally", stepReading),
    checks: readChecks(written.checks, stepReading),
    signatures: written.signatures.map((folder) => toPath(folder, ["signatures"])),
    notify: { ...written.notify, webhook: secrets.read(written.notify.webhook, ["notify", "webhook"]) },
    settings: Object.fromEntries(products.map(({ name, settings }) => [name, settings && written[name]])),
  };
  if (plan.notify.webhook && !/^https?:\/\/\S+$/.test(plan.notify.webhook)) {
    problems.add(["notify", "webhook"], "expected a URL that starts with https:// or http://.");
  }
  problems.throwIfAny();
  return { ...plan, secrets: [...secrets.values, ...secretNamedValues(plan, sources.set)] };
}

function notAPlan({ file, value }: YamlFile): FileError {
  const message = Array.isArray(value)
    ? `this is a list, not a plan. If it is a playbook, run: rerack ansible-playbook ${file}`
    : "expected a plan, with `version: 1` and `steps`. `rerack init` writes one.";
  return new FileError([{ file, line: 1, message }]);
}

/** The sections that are right, so that their deeper problems are told along with those of the others. */
function soundParts(expanded: Record<string, unknown>): WrittenPlan {
  const parsed = Object.entries(planSections).map(([key, schema]) => [key, schema.safeParse(expanded[key]).data]);
  return { ...defaultPlan(), ...Object.fromEntries(parsed.filter(([, value]) => value !== undefined)) };
}

function defaultsOf(vars: unknown): Record<string, string> {
  const entries = Object.entries(isMapping(vars) ? vars : {});
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === "string" ? value : ""]));
}

function hostNamesOf(hosts: unknown): string[] {
  return Array.isArray(hosts) ? hosts.map((host) => String(isMapping(host) ? host.name : host)) : [];
}

function defaultName(file: string): string {
  const { name, dir } = parse(file);
  return name === "rerack" ? basename(dir) || name : name;
}

function readChecks(checks: WrittenPlan["checks"], reading: StepReading): CommandCheck[] {
  return checks.map(({ name, timeout, ...check }, index) => {
    const path = ["checks", index];
    checkSelector(check.hosts, [...path, "hosts"], reading);
    const slug =
      name
        ?.toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-") ?? `check-${index + 1}`;
    const place = placeIn(reading.yaml, path);
    return { ...check, id: `plan-${slug}`, timeoutSeconds: timeout, place };
  });
}

function secretNamedValues(plan: Plan, set: Record<string, string>): string[] {
  const named = [plan.vars, set, ...allSteps(plan).map((step) => step.env)].flatMap((values) => Object.entries(values));
  return named.filter(([name, value]) => value !== "" && isSecretName(name)).map(([, value]) => value);
}
