import { readFileSync, truncateSync } from "node:fs";
import { sizeOf } from "../../files/follow-file.ts";
import { decodeText } from "../../formats/decode.ts";
import { formatSize } from "../../formats/units.ts";
import { addVariables, outputFile } from "../../store/variables.ts";
import type { Run } from "../run/run.ts";

// Each variable goes into the environment of the later steps, which the kernel limits.
const MOST_BYTES = 100_000;

/** Makes variables of the `NAME=value` lines that a step has appended to `$RERACK_OUTPUT`. */
export function takeOutputs(run: Run): void {
  const { workDir } = run.attempt;
  const file = outputFile(workDir);
  const size = sizeOf(file);
  if (size === 0) return;
  const warn = (problem: string): void => run.record({ type: "warning", message: `$RERACK_OUTPUT: ${problem}` });
  if (size > MOST_BYTES) warn(`it has over ${formatSize(MOST_BYTES)}, so it sets nothing. Pass a file's path instead.`);
  const lines = size > MOST_BYTES ? [] : decodeText(readFileSync(file)).split(/\r?\n/);
  const entries = lines.flatMap((line, index) => {
    const [, name, value = ""] = /^([A-Za-z_]\w*)=([^\0]*)$/.exec(line) ?? [];
    if (name?.startsWith("RERACK_")) warn(`${name} is left as it is: names that start with RERACK_ are rerack's own.`);
    else if (name) return [[name, value]];
    else if (line.trim() !== "") warn(`line ${index + 1} is not NAME=value, and is passed over.`);
    return [];
  });
  addVariables(workDir, Object.fromEntries(entries));
  truncateSync(file);
}
