import { stepKindOf } from "../engine/lab/open-lab.ts";
import { printable } from "../formats/text.ts";
import { messageOf } from "../model/errors.ts";
import type { Lab } from "../model/lab.ts";
import { type Step, stepsOfRun } from "../model/plan.ts";
import { redactTexts } from "../redact/texts.ts";

export interface StepPreview {
  id: string;
  name: string;
  does: string[];
}

/** What each step would do. It changes nothing; with `offline` it also contacts nothing. */
export async function previewSteps(
  opened: Lab,
  { offline = opened.offline, steps = stepsOfRun(opened.plan) }: { offline?: boolean; steps?: Step[] } = {},
): Promise<StepPreview[]> {
  const lab = { ...(await opened.readConfigs()).at(undefined), offline };
  const previews = steps.map(async (step) => {
    const does = await stepKindOf(lab, step.kind)
      .preview(step, lab)
      .catch((error) => [`cannot tell: ${messageOf(error)}`]);
    return { id: step.id, name: lab.secrets.redact(step.name), does: redactTexts(does, lab.secrets, true) };
  });
  return Promise.all(previews);
}

export function renderPreviews(previews: StepPreview[]): string {
  const lines = previews.flatMap(({ id, name, does }) => [`  ${id}  ${name}`, ...does.map((line) => `      ${line}`)]);
  return lines.map(printable).join("\n");
}
