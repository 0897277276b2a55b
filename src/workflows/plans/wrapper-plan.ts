import { stepKindOf } from "../../engine/lab/open-lab.ts";
import type { Plan, Step } from "../../model/plan.ts";
import { stepId } from "../../model/step-id.ts";
import { basePlan } from "../../plan/base-plan.ts";
import type { WrapperOptions } from "../options.ts";
import { PRODUCTS } from "../products.ts";
import { withCaptureFlags } from "./capture-flags.ts";

export interface WrappedCall {
  tool: string;
  args: string[];
  cwd: string;
}

/** The one-step plan that a wrapped call stands for. The tool is called once, unless the options allow more. */
export function wrapperPlan({ tool, args, cwd }: WrappedCall, options: WrapperOptions): Plan {
  const kind = stepKindOf({ allProducts: PRODUCTS }, tool);
  const config = { [tool]: args };
  const step: Step = {
    id: stepId("steps", 0),
    kind: tool,
    name: kind.title(config),
    config,
    hosts: [],
    traits: kind.traits?.(config) ?? {},
    timeoutSeconds: options.timeout || (options.extend ? kind.defaultTimeoutSeconds?.(config) : undefined),
    env: {},
    recover: [],
    reinstalls: options.reinstalls ?? [],
  };
  const base = basePlan(step.name, cwd);
  const retry = { ...base.retry, repeats: options.repeats ?? 0, extendWaits: options.extend ?? false };
  const watch = { ...base.watch, earlyStop: options.earlyStop !== false };
  return withCaptureFlags({ ...base, wrapped: tool, release: options.release, steps: [step], retry, watch }, options);
}
