import { existsSync, statSync } from "node:fs";
import { freeBytes } from "../files/disk-space.ts";
import { formatSize } from "../formats/units.ts";
import type { Check, Probe, Verdict } from "../model/check.ts";
import type { Lab } from "../model/lab.ts";
import { allSteps, awaitsAttempt, type Plan, type Step } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import { phaseOf } from "../model/step-id.ts";

// Below this not even the run's own record fits.
const LEAST_BYTES = 1_000_000;
const LONG_LOGS_PER_MACHINE = 5;

/** Says so if a capture and its bundle may not fit. */
export function lackOfRoom(lab: Lab): string | undefined {
  const free = freeBytes(lab.home);
  const wanted = (lab.knownHosts.length + 1) * LONG_LOGS_PER_MACHINE * lab.plan.collect.maxFileBytes;
  if (free >= wanted) return undefined;
  return `${lab.home} has ${formatSize(free)} free, and the evidence of a failure can take ${formatSize(wanted)}`;
}

export function missingTool(tool: string, plan: Plan, products: Product[]): { message: string; fix: string } {
  const configured = plan.tools[tool];
  if (configured !== undefined || tool.includes("/")) {
    const fix = `Correct the path${configured ? " under `tools` in the plan" : ""}, or make the file executable.`;
    return { message: `${configured ?? tool} is not there, or is not executable.`, fix };
  }
  const hint = products.map((product) => product.toolHints?.[tool]).find(Boolean);
  const fallback = `Install it${plan.wrapped ? "" : ", or give its path under `tools` in the plan"}.`;
  return { message: `${tool} is not on PATH.`, fix: hint ?? fallback };
}

export function toolFound(products: Product[]): Check {
  const kinds = products.flatMap((product) => product.stepKinds ?? []);
  const toolsOf = (step: Step, plan: Plan): string[] =>
    kinds.find(({ key }) => key === step.kind)?.tools?.(step, plan) ?? [];

  function judge(tool: string, step: Step, lab: Lab, mayComeLater: boolean): Verdict {
    const path = lab.findTool(tool);
    if (path) return { status: "pass", message: `${tool} is ${path}.` };
    if (mayComeLater) {
      return {
        status: "skip",
        later: true,
        message: `${tool} is not there yet. It is looked for again before "${step.name}".`,
      };
    }
    return { status: "fail", ...missingTool(tool, lab.plan, products), ...step.place };
  }

  return {
    id: "tool-found",
    summary: "Each program that a step runs on this machine is installed.",
    stage: "input",
    probes(lab, trigger) {
      const { plan } = lab;
      const steps = allSteps(plan);
      const probes = new Map<string, Probe>();
      for (const [index, step] of steps.entries()) {
        if (trigger.type === "before-step" && trigger.stepId !== step.id) continue;
        for (const tool of toolsOf(step, plan).filter((name) => !probes.has(name))) {
          // A prepare step may install anything. A later one may make a file, but hardly a program on PATH.
          const path = plan.tools[tool] ?? tool;
          const isAhead = ({ id }: Step): boolean =>
            phaseOf(id) === "prepare" ? lab.workDir === undefined : phaseOf(id) === "steps" && path.includes("/");
          const makers = steps.slice(0, index).filter(isAhead);
          const isPending = awaitsAttempt(path) || makers.some((maker) => canMakeFiles(maker, tool, plan));
          const run = async (): Promise<Verdict> => judge(tool, step, lab, trigger.type === "start" && isPending);
          probes.set(tool, { guards: step.id, run });
        }
      }
      return [...probes.values()];
    },
  };

  function canMakeFiles(step: Step, tool: string, plan: Plan): boolean {
    return (
      toolsOf(step, plan).some((other) => other !== tool) && !kinds.find(({ key }) => key === step.kind)?.destructive
    );
  }
}

export const assetsFolder: Check = {
  id: "assets-folder",
  summary: "The plan's `assets` folder exists.",
  stage: "input",
  probes({ plan: { assets, file } }) {
    if (assets === undefined) return [];
    const run = async (): Promise<Verdict> =>
      existsSync(assets) && statSync(assets).isDirectory()
        ? { status: "pass", message: `${assets} is there.` }
        : {
            status: "fail",
            message: `${assets} is not a folder.`,
            fix: "Create it, or correct `assets` in the plan.",
            file,
          };
    return [{ run }];
  },
};

export const freeDisk: Check = {
  id: "free-disk",
  summary: "`RERACK_HOME` has room for the run and its evidence.",
  stage: "input",
  probes(lab) {
    if (lab.plan.inspected) return [];
    const run = async (): Promise<Verdict> => {
      const [free, lack] = [freeBytes(lab.home), lackOfRoom(lab)];
      if (!lack) return { status: "pass", message: `${lab.home} has ${formatSize(free)} free.` };
      return {
        status: free < LEAST_BYTES ? "fail" : "warn",
        message: `${lack}.`,
        fix: "Make room with `rerack prune`, or set RERACK_HOME to a larger disk.",
      };
    };
    return [{ run }];
  },
};
