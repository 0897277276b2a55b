import { loadSignatures } from "../diagnose/signatures.ts";
import { stepKindOf } from "../engine/lab/open-lab.ts";
import type { Lab } from "../model/lab.ts";
import { type PlanSource, stepsOfRun } from "../model/plan.ts";
import { phaseOf } from "../model/step-id.ts";
import { signatureDirs } from "../store/folders.ts";
import type { RunOptions } from "./options.ts";
import { prepareOutFolder } from "./out-folder.ts";
import { previewSteps, renderPreviews } from "./preview.ts";
import { type Request, warnOfUnknownChecks, withLab } from "./request.ts";

/**
 * Finds all that can be wrong with the request, and gets consent, before anything is touched. `variants` are the same
 * plan with the other values that it will be run with.
 */
export async function clearForStart(
  request: Request,
  lab: Lab,
  options: RunOptions,
  variants: PlanSource[] = [],
): Promise<void> {
  warnOfUnknownChecks(request, lab, options);
  const dirs = signatureDirsOf(lab, options);
  if (dirs.length > 0) loadSignatures(dirs);
  await obtainConsent(request, lab, variants);
  prepareOutFolder(options.out);
  request.onStart?.();
}

export function signatureDirsOf({ home, plan }: Lab, options: RunOptions): string[] {
  return signatureDirs(home, [...plan.signatures, ...(options.signatures ?? [])]);
}

async function obtainConsent(request: Request, lab: Lab, variants: PlanSource[]): Promise<void> {
  if (request.consent === "given") return;
  const lists = new Set([await listChanges(lab)]);
  for (const variant of variants) lists.add(await withLab(request, variant, { offline: true }, listChanges));
  lists.delete("");
  if (lists.size > 0) await request.consent([...lists].join("\nWith another value:\n"));
}

async function listChanges(lab: Lab): Promise<string> {
  const steps = stepsOfRun(lab.plan).filter(
    (step) => phaseOf(step.id) === "cleanup" || stepKindOf(lab, step.kind).destructive,
  );
  return steps.length === 0 ? "" : renderPreviews(await previewSteps(lab, { offline: true, steps }));
}
