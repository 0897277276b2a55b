import { hostChecks } from "../checks/hosts.ts";
import { placeholders } from "../checks/placeholders.ts";
import { planCheck } from "../checks/plan-commands.ts";
import { assetsFolder, freeDisk, toolFound } from "../checks/this-machine.ts";
import type { Check } from "../model/check.ts";
import type { Lab } from "../model/lab.ts";
import type { Host, Plan, PlanSource } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import type { Secrets } from "../model/secrets.ts";
import type { HostKeyChange, Ssh } from "../model/ssh.ts";
import type { StepKind } from "../model/step.ts";
import { findProgram } from "../process/find-program.ts";
import { createSecrets } from "../redact/secrets.ts";
import { createSsh } from "../ssh/pool.ts";
import { mergeHosts } from "./merge-hosts.ts";
import { secretsInEnvironment } from "./redaction.ts";

type Facts = Map<string, Promise<unknown>>;

interface Surroundings {
  source: PlanSource;
  products: Product[];
  home: string;
  env: Record<string, string>;
  offline: boolean;
  /** Asked anew each time, as the terminal can close. */
  isAttended(): boolean;
}

/** What a lab needs to know of the attempt that it is made for. */
export interface AttemptScope {
  workDir: string;
  variables: Record<string, string>;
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

/** Leftovers are no fault before a cleanup that is there to remove them. */
export function checksAtStart(plan: Plan): (check: Check) => boolean {
  return ({ stage }) => stage !== "leftover" || plan.cleanup.length === 0;
}

/** What lasts for one whole run or command: connections, known secrets and hosts. It makes the labs. */
export class Workbench {
  readonly surroundings: Surroundings;
  /** Those that apply to the plan. */
  readonly products: Product[];
  readonly secrets: Secrets = createSecrets();
  readonly ssh: Ssh;
  onKeyChange: (change: HostKeyChange) => void = () => {};
  readonly #runFacts: Facts = new Map();
  #surveyFacts: Facts = new Map();
  readonly #found = new Map<Product, Host[]>();

  constructor(surroundings: Surroundings) {
    const { source, products, home, env } = surroundings;
    this.surroundings = surroundings;
    this.products = products.filter((product) => product.appliesTo(source.plan));
    // Tools inherit the environment, and print it when they are asked to be verbose.
    this.secrets.add([...source.plan.secrets, ...secretsInEnvironment(env)]);
    this.ssh = createSsh({ home, env, secrets: this.secrets, onKeyChange: (change) => this.onKeyChange(change) });
  }

  /** As it stands before any attempt. */
  get plan(): Plan {
    return this.surroundings.source.plan;
  }

  kind(key: string): StepKind {
    const kind = this.surroundings.products.flatMap(({ stepKinds }) => stepKinds ?? []).find((one) => one.key === key);
    if (!kind) throw new Error(`no step kind is called ${key}`);
    return kind;
  }

  checks(plan: Plan = this.plan): Check[] {
    return [...listChecks(this.products, this.surroundings.products), ...plan.checks.map(planCheck)];
  }

  /** The first one after a survey starts with the facts that the survey gathered. */
  surveyedLab(scope?: AttemptScope): Lab {
    const facts = this.#surveyFacts;
    this.#surveyFacts = new Map();
    return this.lab(scope, facts);
  }

  lab(scope?: AttemptScope, facts: Facts = new Map()): Lab {
    const { source, home, offline } = this.surroundings;
    const filled = scope ? source.fill(scope.variables) : source.plan;
    const found = this.products.flatMap((product) => this.#found.get(product) ?? []);
    const { own, known } = mergeHosts(filled, found);
    const env = { ...this.surroundings.env, ...scope?.variables };
    return {
      plan: { ...filled, hosts: own },
      knownHosts: known,
      ssh: this.ssh,
      secrets: this.secrets,
      env,
      offline,
      attended: this.surroundings.isAttended(),
      home,
      workDir: scope?.workDir,
      findTool: (name) =>
        findProgram(Object.hasOwn(filled.tools, name) ? (filled.tools[name] ?? name) : name, {
          cwd: filled.dir,
          path: env.PATH,
        }),
      once: (key, gather) => recall(facts, key, gather),
      oncePerRun: (key, gather) => recall(this.#runFacts, key, gather),
    };
  }

  /** Learns the hosts and secrets in the products' configs. Labs made afterwards know them. */
  async readConfigs(scope?: AttemptScope): Promise<void> {
    this.#surveyFacts = new Map();
    const lab = this.lab(scope, this.#surveyFacts);
    await Promise.all(
      this.products.map(async (product) => {
        // A config that cannot be read is for the checks to report.
        const { hosts = [], secrets = [] } = (await product.readConfigs?.(lab).catch(() => undefined)) ?? {};
        const logins = hosts.flatMap(({ ssh, bmc }) => [ssh.password, ssh.becomePassword, bmc?.password]);
        this.secrets.add([...secrets, ...logins.filter((password) => password !== undefined)]);
        if (hosts.length > 0) this.#found.set(product, hosts);
      }),
    );
  }

  close(): Promise<void> {
    return this.ssh.close();
  }
}

function recall<Fact>(facts: Facts, key: string, gather: () => Promise<Fact>): Promise<Fact> {
  if (!facts.has(key)) facts.set(key, gather());
  return facts.get(key) as Promise<Fact>;
}
