import { didYouMean } from "../formats/suggest.ts";
import { isSecretName } from "../redact/secret-names.ts";

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
/** Stands for a secret that was not read. */
export const UNREAD = "https://not-read.invalid";
const MAX_VALUE_LENGTH = 100_000;

export type SecretSource = { env: string } | { file: string };

export interface VariableSources {
  /** An attempt's variables, which nothing overrules. */
  attempt: Record<string, string>;
  set: Record<string, string>;
  env: Record<string, string>;
  /** Those that a step is yet to set. Any other source gives them a value until then. */
  later?: string[];
  /** For commands that log in nowhere: told where each password is kept, which then need not be there. */
  onSecret?(source: SecretSource): void;
  /** The plan's `vars`. Only these may hold further variables. */
  defaults: Record<string, string>;
}

export function placeholders(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
}

export class VariableError extends Error {}

/** Fills in `${NAME}`. `$$` is `$`, and any other `$` is plain text. */
export class Variables {
  /** The value of each variable that was asked for. */
  readonly used: Map<string, string>;
  readonly #sources: VariableSources;

  constructor(sources: VariableSources, used = new Map<string, string>()) {
    this.#sources = sources;
    this.used = used;
  }

  /** The same, but with these left standing for later. */
  leaving(names: readonly string[]): Variables {
    return new Variables(
      { ...this.#sources, attempt: { ...this.#sources.attempt, ...placeholders(names) } },
      this.used,
    );
  }

  fill(text: string, within: string[] = []): string {
    const filled = text.replace(/\$\$|\$\{([^}]*)(\}?)/g, (_, name: string | undefined, closed: string) => {
      if (name === undefined) return "$";
      if (closed && VARIABLE_NAME.test(name)) return this.#valueOf(name, within);
      throw new VariableError("a variable is written ${NAME}, of letters, digits and _. For a plain ${, write $${.");
    });
    if (within.length > 0 && filled.length > MAX_VALUE_LENGTH) {
      throw new VariableError(`\${${within.at(-1)}} grows past ${MAX_VALUE_LENGTH} characters. Nest fewer variables.`);
    }
    return filled;
  }

  #valueOf(name: string, within: string[]): string {
    const { attempt, set, env, defaults } = this.#sources;
    if (Object.hasOwn(attempt, name)) return attempt[name] ?? "";
    if (this.#sources.onSecret && isSecretName(name) && !Object.hasOwn(defaults, name)) {
      this.#sources.onSecret({ env: name });
      return UNREAD;
    }
    const known = this.used.get(name) ?? [set, env].find((source) => Object.hasOwn(source, name))?.[name];
    if (known === undefined && within.includes(name)) {
      throw new VariableError(`\${${name}} is defined by itself (${[...within, name].join(" > ")}). Give it a value.`);
    }
    if (known === undefined && !Object.hasOwn(defaults, name)) {
      if (this.#sources.later?.includes(name)) return `\${${name}}`;
      const hint = didYouMean(name, Object.keys({ ...defaults, ...set, ...attempt }));
      throw new VariableError(`\${${name}} is not set.${hint} Add it to vars, export it, or pass --set ${name}=VALUE.`);
    }
    const value = known ?? this.fill(defaults[name] ?? "", [...within, name]);
    this.used.set(name, value);
    return value;
  }
}
