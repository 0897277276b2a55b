import { readFileSync } from "node:fs";
import { decodeText, UNDECODABLE } from "../formats/decode.ts";
import type { YamlPath } from "../formats/yaml/file.ts";
import { codeOf } from "../model/errors.ts";
import type { Problems } from "./problems.ts";
import type { WrittenSecret } from "./schema.ts";
import { UNREAD, type VariableSources } from "./variables.ts";

/** Reads a plan's passwords from where it says that they are, and keeps each for redaction. */
export class SecretReader {
  readonly values: string[] = [];
  readonly #env: Record<string, string>;
  readonly #onSecret: VariableSources["onSecret"];
  readonly #toPath: (written: string, at: YamlPath) => string;
  readonly #problems: Problems;

  constructor(
    { env, onSecret }: Pick<VariableSources, "env" | "onSecret">,
    toPath: (written: string, at: YamlPath) => string,
    problems: Problems,
  ) {
    this.#env = env;
    this.#onSecret = onSecret;
    this.#toPath = toPath;
    this.#problems = problems;
  }

  read(written: WrittenSecret | undefined, path: YamlPath): string | undefined {
    if (written === undefined) return undefined;
    if (this.#onSecret && typeof written !== "string") {
      this.#onSecret("env" in written ? written : { file: this.#toPath(written.file, path) });
      return UNREAD;
    }
    const value =
      typeof written === "string"
        ? written
        : "env" in written
          ? this.#fromEnvironment(written.env, path)
          : this.#fromFile(this.#toPath(written.file, path), path);
    if (value) this.values.push(value);
    return value;
  }

  #fromEnvironment(name: string, path: YamlPath): string | undefined {
    const value = this.#env[name];
    // What does not look like a name may be the secret itself, filled in by `${NAME}`.
    const shown = /^[A-Z_][A-Z0-9_]*$/.test(name) ? `the environment variable ${name}` : "this environment variable";
    if (!value) this.#problems.add(path, `${shown} is not set. Export it, or use { file: PATH }.`);
    return value;
  }

  #fromFile(file: string, path: YamlPath): string | undefined {
    try {
      const value = decodeText(readFileSync(file)).replace(/[\r\n]+$/, "");
      if (value === "") this.#problems.add(path, `${file} is empty. Put the secret in it.`);
      if (value.includes(UNDECODABLE) || value.includes("\0"))
        this.#problems.add(path, `${file} is not UTF-8 text, so the secret would be misread. Save it as UTF-8.`);
      return value;
    } catch (error) {
      this.#problems.add(path, `cannot read ${file} (${codeOf(error)}). Check the path and its permissions.`);
      return undefined;
    }
  }
}
