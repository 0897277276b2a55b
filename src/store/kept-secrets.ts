// A run's raw logs outlast the process that knew their secrets, and `resume` bundles them again.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";
import { codeOf } from "../model/errors.ts";
import type { Secrets } from "../model/secrets.ts";

const CIPHER = "aes-256-gcm";

type Sealed = Record<"nonce" | "tag" | "data", string>;

/** The key stays outside the run's folder, so that a copy of the folder holds no secret that its logs do not. */
export class KeptSecrets {
  readonly #keyFile: string;
  readonly #file: string;
  readonly #secrets: Secrets;
  #keptCount = 0;

  constructor(home: string, runDir: string, secrets: Secrets) {
    this.#keyFile = join(home, `.key-${process.getuid?.()}`);
    this.#file = join(runDir, ".secrets.json");
    this.#secrets = secrets;
  }

  keep(): void {
    const { values } = this.#secrets;
    if (values.size === this.#keptCount) return;
    try {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, this.#key(), nonce);
      const data = cipher.update(JSON.stringify([...values]), "utf8", "hex") + cipher.final("hex");
      writeJson(this.#file, { nonce: nonce.toString("hex"), tag: cipher.getAuthTag().toString("hex"), data });
      this.#keptCount = values.size;
    } catch {
      // A full disk must not end the run. The next event tries again.
    }
  }

  /** Gives a warning if the earlier process's secrets cannot be had. */
  recall(): string | undefined {
    const sealed = readJson<Sealed>(this.#file);
    if (!sealed) return undefined;
    try {
      const decipher = createDecipheriv(CIPHER, readFileSync(this.#keyFile), Buffer.from(sealed.nonce, "hex"));
      decipher.setAuthTag(Buffer.from(sealed.tag, "hex"));
      this.#secrets.add(JSON.parse(decipher.update(sealed.data, "hex", "utf8") + decipher.final("utf8")));
      return undefined;
    } catch {
      return `This run was not started with the key ${this.#keyFile}, so only the secrets that are given now are masked. Look through its bundle before you share it.`;
    }
  }

  #key(): Buffer {
    if (!existsSync(this.#keyFile)) {
      // Of two first runs, both must end up with the same, whole key.
      const draft = `${this.#keyFile}.${process.pid}.tmp`;
      try {
        writeFileSync(draft, randomBytes(32), { mode: 0o600 });
        linkSync(draft, this.#keyFile);
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
      } finally {
        rmSync(draft, { force: true });
      }
    }
    return readFileSync(this.#keyFile);
  }
}
