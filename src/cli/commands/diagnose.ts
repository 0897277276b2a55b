import type { BaselineOptions } from "../../diagnose/baseline/compare.ts";
import { diagnose } from "../../diagnose/diagnose.ts";
import { createSignatureSet } from "../../diagnose/matching/signature-set.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderDiagnosis } from "../../output/diagnosis-text.ts";
import { withSpinner } from "../../output/spinner.ts";
import { createSecrets } from "../../redact/secrets.ts";
import { signatureDirs } from "../../store/folders.ts";
import { rerackHome } from "../parse/environment.ts";
import { print, printJson, printMessage } from "../terminal/streams.ts";

export async function diagnoseCommand(
  paths: string[],
  options: { json?: boolean; signatures?: string[]; baseline?: string[] },
): Promise<number> {
  if (paths.includes("-") && process.stdin.isTTY) {
    throw new UsageError("- reads a log from a pipe, and there is none. Try: journalctl -b | rerack diagnose -");
  }
  const dirs = signatureDirs(rerackHome(), options.signatures);
  // Only a site's own signatures need the YAML reader and the schema.
  const signatures =
    dirs.length > 0 ? (await import("../../diagnose/signatures.ts")).loadSignatures(dirs) : createSignatureSet();
  const diagnosis = await withSpinner("Reading the logs", async () =>
    diagnose(paths, signatures, { baseline: options.baseline && (await baselineOf(options.baseline)) }),
  );
  if (options.json) printJson(diagnosis);
  else print(renderDiagnosis(diagnosis));
  return 0;
}

async function baselineOf(given: string[]): Promise<BaselineOptions> {
  const { readBaselines } = await import("../../workflows/baselines.ts");
  return { passes: await readBaselines(rerackHome(), given, printMessage), secrets: createSecrets() };
}
