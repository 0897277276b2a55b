import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { lastLine } from "../formats/last-line.ts";
import { codeOf } from "../model/errors.ts";
import type { EvidenceWriter } from "../model/evidence.ts";
import type { Lab } from "../model/lab.ts";
import { runProgram } from "../process/run-program.ts";
import type { EvidenceFolder } from "./evidence-folder.ts";
import { reasonOf } from "./manifest.ts";

export function createWriter(lab: Lab, folder: EvidenceFolder, signal: AbortSignal): EvidenceWriter {
  async function copy(name: string, path: string): Promise<void> {
    const saving = folder.save(name);
    try {
      for await (const chunk of createReadStream(path, { signal })) saving.write(chunk);
      saving.finish();
    } catch (error) {
      saving.finish({ problem: signal.aborted ? String(signal.reason) : reasonOf(error) });
    }
  }

  async function saveFile(name: string, path: string): Promise<void> {
    try {
      const stats = await stat(path);
      if (stats.isFile()) return await copy(name, path);
      for (const entry of await readdir(path, { withFileTypes: true })) {
        if (entry.isFile() || entry.isDirectory()) await saveFile(`${name}/${entry.name}`, join(path, entry.name));
      }
    } catch (error) {
      folder.missing(name, codeOf(error) === "ENOENT" ? `there is no ${path}` : reasonOf(error));
    }
  }

  return {
    signal,
    saveFile,
    missing: (name, reason) => folder.missing(name, reason),
    async saveText(name, text) {
      const saving = folder.save(name);
      saving.write(Buffer.from(text));
      saving.finish();
    },
    async saveCommand(name, command, options) {
      const saving = folder.save(name);
      const env = { ...lab.env, ...options?.env };
      const { exitCode, stderr } = await runProgram(command, {
        cwd: lab.plan.dir,
        env,
        signal,
        onStdout: saving.write,
      });
      const said = lastLine(stderr) || `it ended with ${exitCode ?? "a signal"}`;
      saving.finish({ exitCode, problem: exitCode === 0 ? undefined : signal.aborted ? String(signal.reason) : said });
      return exitCode === 0;
    },
  };
}
