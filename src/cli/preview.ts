import { redactTexts } from "../engine/redaction.ts";
import type { Workbench } from "../engine/workbench.ts";
import { printable } from "../formats/text.ts";
import { messageOf } from "../model/errors.ts";
import { allSteps, type Step } from "../model/plan.ts";

interface StepPreview {
  id: string;
  name: string;
  does: string[];
}

/** What each step would do. It changes nothing; with `offline` it also contacts nothing. */
export async function previewSteps(
  bench: Workbench,
  offline: boolean,
  steps: Step[] = allSteps(bench.plan),
): Promise<StepPreview[]> {
  await bench.readConfigs();
  const lab = { ...bench.lab(), offline };
  const previews = steps.map(async (step) => {
    const does = await bench
      .kind(step.kind)
      .preview(step, lab)
      .catch((error) => [`cannot tell: ${messageOf(error)}`]);
    return { id: step.id, name: bench.secrets.redact(step.name), does: redactTexts(does, bench.secrets, true) };
  });
  return Promise.all(previews);
}

export function renderPreviews(previews: StepPreview[]): string {
  const lines = previews.flatMap(({ id, name, does }) => [`  ${id}  ${name}`, ...does.map((line) => `      ${line}`)]);
  return lines.map(printable).join("\n");
}
