import { isMapping, type YamlFile } from "../../../formats/yaml/file.ts";
import type { Place } from "../../../model/plan.ts";

export type Source = Pick<YamlFile, "file" | "isPlain"> & { lineOf(path: readonly PropertyKey[]): number | undefined };

/** A place in a config, which may be empty. Keys match in any case, as they do for the installer. */
export class Field {
  readonly value: unknown;
  readonly path: (string | number)[];
  readonly #source: Source;

  constructor(source: Source, value: unknown, path: (string | number)[] = []) {
    this.#source = source;
    this.value = value;
    this.path = path;
  }

  get(key: string, ...deeper: string[]): Field {
    const written = this.keys.find((name) => name.toLowerCase() === key.toLowerCase()) ?? key;
    const value = isMapping(this.value) && Object.hasOwn(this.value, written) ? this.value[written] : undefined;
    const child = new Field(this.#source, value, [...this.path, written]);
    const [next, ...rest] = deeper;
    return next === undefined ? child : child.get(next, ...rest);
  }

  /** This field, or its older spelling where only that is set. */
  or(other: Field): Field {
    return this.isSet || !other.isSet ? this : other;
  }

  get keys(): string[] {
    return isMapping(this.value) ? Object.keys(this.value) : [];
  }

  get items(): Field[] {
    if (!Array.isArray(this.value)) return [];
    return this.value.map((item, index) => new Field(this.#source, item, [...this.path, index]));
  }

  /** This field and every one below it. */
  get descendants(): Field[] {
    const entries = isMapping(this.value) ? Object.entries(this.value) : [];
    const children = entries.map(([key, value]) => new Field(this.#source, value, [...this.path, key]));
    return [this, ...[...children, ...this.items].flatMap((child) => child.descendants)];
  }

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null && this.value !== "";
  }

  /** Empty for anything but a scalar. */
  get text(): string {
    return this.isSet && typeof this.value !== "object" ? String(this.value) : "";
  }

  get number(): number | undefined {
    return /^[+-]?\d+(\.0*)?$/.test(this.text) ? Number(this.text) : undefined;
  }

  get isQuoted(): boolean {
    return typeof this.value === "string" && !this.#source.isPlain(this.path);
  }

  /** Such as `networking.machineNetwork[0].cidr`. */
  get name(): string {
    return this.path.map((key, index) => (typeof key === "number" ? `[${key}]` : index ? `.${key}` : key)).join("");
  }

  get place(): Place {
    return { file: this.#source.file, line: this.#source.lineOf(this.path) };
  }
}
