import { isMapping, VaultValue } from "../../formats/yaml/file.ts";
import type { Place } from "../../model/plan.ts";
import type { VariableSet } from "../ansible/variables.ts";

/** What the playbook's host_vars/bootstrap/default.yml has said in every release, for where that file is not at hand. */
export const USUAL_DEFAULTS: VariableSet = {
  values: {
    system_mode: "simplex",
    distributed_cloud_role: "none",
    pxeboot_subnet: "169.254.202.0/24",
    management_subnet: "192.168.204.0/24",
    cluster_host_subnet: "192.168.206.0/24",
    cluster_pod_subnet: "172.16.0.0/16",
    cluster_service_subnet: "10.96.0.0/12",
    management_multicast_subnet: "239.1.1.0/28",
    external_oam_subnet: "10.10.10.0/24",
    external_oam_gateway_address: "10.10.10.1",
    external_oam_floating_address: "10.10.10.2",
  },
};

/** Whether only Ansible can work a value out: it is in a vault, or a template. */
export function isOpaque(value: unknown): boolean {
  return value instanceof VaultValue || (typeof value === "string" && /\{[{%]/.test(value));
}

/** The variables that the bootstrap playbook will see. */
export class Overrides {
  readonly #defaults: VariableSet;
  /** The strongest first. */
  readonly #sets: VariableSet[];

  /** Of `given`, the last wins. */
  constructor(defaults: VariableSet, given: VariableSet[]) {
    this.#defaults = defaults;
    this.#sets = [...given.toReversed(), defaults];
  }

  /** A set that cannot be read may define anything. */
  #sourceOf(name: string): VariableSet | undefined {
    return this.#sets.find(({ values }) => !values || Object.hasOwn(values, name));
  }

  /** Undefined where it is not set or is empty. Opaque where it may come from a set that cannot be read. */
  get(name: string, ...path: (string | number)[]): unknown {
    const source = this.#sourceOf(name);
    if (source && !source.values) return new VaultValue();
    const step = (value: unknown, key: string | number): unknown =>
      isMapping(value) || Array.isArray(value) ? Reflect.get(value, key) : undefined;
    return path.reduce(step, source?.values?.[name]) ?? undefined;
  }

  /** Undefined also where it is opaque, or no scalar. */
  text(name: string, ...path: (string | number)[]): string | undefined {
    const value = this.get(name, ...path);
    return typeof value === "string" && !isOpaque(value) ? value : undefined;
  }

  isDefault(name: string): boolean {
    return this.#sourceOf(name) === this.#defaults;
  }

  /** The variable's name for a message. */
  label(name: string): string {
    return this.isDefault(name) ? `the default ${name}` : name;
  }

  placeOf(name: string, ...path: (string | number)[]): Place | undefined {
    const yaml = this.isDefault(name) ? undefined : this.#sourceOf(name)?.yaml;
    return yaml && { file: yaml.file, line: yaml.lineOf([name, ...path]) };
  }

  /** Whether it is written in quotes, and so is no boolean. */
  isQuoted(name: string, ...path: string[]): boolean {
    return this.#sourceOf(name)?.yaml?.isPlain([name, ...path]) === false;
  }
}
