import { hostChecks } from "../../checks/hosts.ts";
import { placeholders } from "../../checks/placeholders.ts";
import { planCheck } from "../../checks/plan-commands.ts";
import { assetsFolder, freeDisk, toolFound } from "../../checks/this-machine.ts";
import type { Check } from "../../model/check.ts";
import type { Lab, LabLock, ReleaseTools } from "../../model/lab.ts";
import type { Host, Plan, PlanSource } from "../../model/plan.ts";
import type { ConfigReading, Product } from "../../model/product.ts";
import type { HostKeyChange } from "../../model/ssh.ts";
import type { StepKind } from "../../model/step.ts";
import { findProgram } from "../../process/find-program.ts";
import { createSecrets } from "../../redact/secrets.ts";
import { secretsInEnvironment } from "../../redact/texts.ts";
import { createSsh } from "../../ssh/pool.ts";
import { readVariables } from "../../store/variables.ts";
import { mergeHosts } from "./merge-hosts.ts";

type Facts = Map<string, Promise<unknown>>;

interface LabOptions extends Pick<Lab, "allProducts" | "home" | "env"> {
  offline?: boolean;
  /** Asked anew each time, as the terminal can close. */
  isAttended?(): boolean;
}

/** The lab as it stands before any attempt. Close it with `lab.ssh.close()`. */
export function openLab(source: PlanSource, options: LabOptions): Lab {
  const { allProducts, home, offline = false } = options;
  const products = allProducts.filter((product) => product.appliesTo(source.plan));
  const secrets = createSecrets();
  // Tools inherit the environment, and print it when they are asked to be verbose.
  secrets.add([...source.plan.secrets, ...secretsInEnvironment(options.env)]);
  let onKeyChange: ((change: HostKeyChange) => void) | undefined;
  const ssh = createSsh({ home, env: options.env, secrets, onKeyChange: (change) => onKeyChange?.(change) });
  let release: ReleaseTools | undefined;
  let lock: LabLock | undefined;
  const runFacts: Facts = new Map();
  const hostsInConfigs = new Map<Product, Host[]>();

  async function learnFrom(product: Product, lab: Lab, reading?: ConfigReading): Promise<void> {
    // A config that cannot be read is for the checks to report.
    const { hosts = [], secrets: values = [] } =
      (await product.readConfigs?.(lab, reading).catch(() => undefined)) ?? {};
    const logins = hosts.flatMap((host) => [host.ssh.password, host.ssh.becomePassword, host.bmc?.password]);
    secrets.add([...values, ...logins.filter((password) => password !== undefined)]);
    if (hosts.length > 0) hostsInConfigs.set(product, hosts);
  }

  function labAt(workDir: string | undefined, facts: Facts): Lab {
    const variables = workDir === undefined ? undefined : readVariables(workDir);
    if (variables) secrets.add(secretsInEnvironment(variables));
    const filled = variables || release ? source.fill({ ...release?.variables, ...variables }) : source.plan;
    const found = products.flatMap((product) => hostsInConfigs.get(product) ?? []);
    const { known, ...own } = mergeHosts(filled, found);
    const env: Lab["env"] = { ...options.env, ...lock?.variables, ...release?.variables, ...variables };
    if (release?.binDir) env.PATH = `${release.binDir}:${env.PATH ?? ""}`;
    const lab: Lab = {
      ...{ products, allProducts, ssh, secrets, env, offline, home, workDir },
      plan: { ...filled, ...own },
      knownHosts: known,
      get attended() {
        return options.isAttended?.() ?? false;
      },
      findTool: (name) =>
        (release?.binDir && !name.includes("/") && findProgram(name, { cwd: filled.dir, path: release.binDir })) ||
        findProgram(Object.hasOwn(filled.tools, name) ? (filled.tools[name] ?? name) : name, {
          cwd: filled.dir,
          path: env.PATH,
        }),
      once: (key, gather) => recall(facts, key, gather),
      oncePerRun: (key, gather) => recall(runFacts, key, gather),
      at: (other) => labAt(other, new Map()),
      async readConfigs(reading) {
        await Promise.all(products.map((product) => learnFrom(product, lab, reading)));
        return labAt(workDir, facts);
      },
      useRelease(tools) {
        release = tools;
      },
      useLock(taken) {
        lock = taken;
      },
      confirmLock: async () => lock?.confirm(),
      lockSafeSeconds: () => lock?.safeSeconds() ?? Number.POSITIVE_INFINITY,
      onHostKeyChange(listener) {
        onKeyChange = listener;
      },
    };
    return lab;
  }

  return labAt(undefined, new Map());
}

export function stepKindOf({ allProducts }: Pick<Lab, "allProducts">, key: string): StepKind {
  const kind = allProducts
    .flatMap(({ stepKinds = [], ownStepKinds = [] }) => [...stepKinds, ...ownStepKinds])
    .find((one) => one.key === key);
  if (!kind) throw new Error(`no step kind is called ${key}`);
  return kind;
}

/** The checks that every plan gets, followed by those of the given products. */
export function listChecks(products: Product[], allProducts: Product[] = products): Check[] {
  return [
    toolFound(allProducts),
    placeholders,
    assetsFolder,
    freeDisk,
    ...hostChecks,
    ...products.flatMap(({ checks }) => checks ?? []),
  ];
}

/** Those, and the plan's own. */
export function checksOf({ products, allProducts, plan }: Lab): Check[] {
  return [...listChecks(products, allProducts), ...plan.checks.map(planCheck)];
}

/** Leftovers are no fault before a cleanup that is there to remove them. */
export function checksAtStart(plan: Plan): (check: Check) => boolean {
  return ({ stage }) => stage !== "leftover" || plan.cleanup.length === 0;
}

function recall<Fact>(facts: Facts, key: string, gather: () => Promise<Fact>): Promise<Fact> {
  if (!facts.has(key)) facts.set(key, gather());
  return facts.get(key) as Promise<Fact>;
}
