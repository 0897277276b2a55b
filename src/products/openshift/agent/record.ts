// What assisted-service says is kept in the step's folder, as the service is gone once its host has rebooted.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileNameOf } from "../../../formats/text.ts";
import type { EvidenceLine } from "../../../model/diagnosis.ts";
import { SAVED_INPUTS } from "../saved-inputs.ts";
import type { Trouble } from "./judge.ts";

/** Beside the configs, which are bundled but not diagnosed: the events hold every fault that has cleared. */
const ANSWERS = join(SAVED_INPUTS, "assisted-service");
const SECRET_KEY =
  /^(install_config_overrides|ignition_config_overrides|fencing_credentials|pull_secret|ignition_endpoint)$/;

export class AgentRecord {
  readonly #stepDir: string;
  readonly #written = new Map<string, string>();
  #troubleFiles: string[] = [];

  constructor(stepDir: string) {
    this.#stepDir = stepDir;
  }

  saveAnswer(name: string, answer: unknown): void {
    const text = JSON.stringify(answer, (key, value) => (SECRET_KEY.test(key) ? undefined : value), 2);
    this.#write(join(ANSWERS, `${name}.json`), `${text}\n`);
  }

  /** Keeps a log for each host with only what is wrong now, and gives each trouble's line. */
  saveTroubles(troubles: Trouble[]): EvidenceLine[] {
    const logs = new Map<string, string[]>();
    const evidence = troubles.map(({ hosts: [host], summary: text }) => {
      const file = join("watched", host ? fileNameOf(host) : "", "assisted-service.log");
      const lines = [...(logs.get(file) ?? []), `error: ${text}\n`];
      logs.set(file, lines);
      return { file, line: lines.length, text, host };
    });
    for (const file of this.#troubleFiles.filter((old) => !logs.has(old))) {
      rmSync(join(this.#stepDir, file), { force: true });
      this.#written.delete(file);
    }
    for (const [file, lines] of logs) this.#write(file, lines.join(""));
    this.#troubleFiles = [...logs.keys()];
    return evidence;
  }

  #write(name: string, text: string): void {
    if (this.#written.get(name) === text) return;
    try {
      mkdirSync(dirname(join(this.#stepDir, name)), { recursive: true });
      writeFileSync(join(this.#stepDir, name), text, { mode: 0o600 });
      this.#written.set(name, text);
    } catch {
      // On a full disk the hosts are still followed.
    }
  }
}
