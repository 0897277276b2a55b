import { existsSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { skip } from "../../../checks/verdicts.ts";
import type { CheckTrigger, Probe, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { allSteps, type Step } from "../../../model/plan.ts";
import { builtInPlaybook } from "../built-in.ts";
import { argumentsOf, isPlaybookStep, labelOf, type PlaybookCall, playbookCalls } from "../call.ts";
import { inputPaths } from "../inputs.ts";
import { awaitsVariables, INSPECTION_SECONDS, type Inspection, inspect, type Loaded } from "../inspection.ts";

type Verdicts = Verdict | Verdict[];

/** The calls that this trigger is about. */
export function callsToCheck(lab: Lab, trigger: CheckTrigger): PlaybookCall[] {
  if (trigger.type === "check-step") return [];
  return playbookCalls(lab).filter((call) => trigger.type !== "before-step" || call.step?.id === trigger.stepId);
}

/** The steps that have yet to run before this call. */
export function stepsBefore(call: PlaybookCall, lab: Lab, trigger: CheckTrigger): Step[] {
  if (trigger.type === "before-step") return [];
  const steps = allSteps(trigger.type === "after-cleanup" ? { ...lab.plan, prepare: [], cleanup: [] } : lab.plan);
  const position = steps.findIndex(({ id }) => id === call.step?.id);
  return steps.slice(0, Math.max(0, position));
}

/** Whether a step before this call could still bring its hosts up, or give them a new OS. */
export function hostsMayChange(call: PlaybookCall, lab: Lab, trigger: CheckTrigger): boolean {
  const changesHosts = ({ traits, reinstalls }: Step): boolean =>
    reinstalls.length > 0 || traits.switchesPower === true;
  return stepsBefore(call, lab, trigger).some(changesHosts);
}

/** Whether a step before this call could still write a file or install a role. */
export function mayBePrepared(call: PlaybookCall, lab: Lab, trigger: CheckTrigger): boolean {
  const isBuiltIn = (word: string): boolean => builtInPlaybook(word, lab.plan.dir) !== undefined;
  return stepsBefore(call, lab, trigger).some((step) =>
    isPlaybookStep(step) ? !argumentsOf(step).playbooks.every(isBuiltIn) : step.traits.runsUsersProgram,
  );
}

export function later(call: PlaybookCall, reason: string): Verdict {
  return { status: "skip", later: true, message: `${labelOf(call.args)} is checked just before it runs: ${reason}.` };
}

/** Puts a call off, if what it reads is not there yet. */
export function postponement(call: PlaybookCall, lab: Lab, trigger: CheckTrigger): Verdict | undefined {
  if (trigger.type !== "before-step" && awaitsVariables(call)) return later(call, "it uses the attempt's variables");
  const missing = inputPaths(call).find((path) => !existsSync(path));
  return missing && mayBePrepared(call, lab, trigger) ? later(call, `an earlier step may make ${missing}`) : undefined;
}

/** A probe that judges what Ansible says of one call. */
export function inspectionProbe(
  call: PlaybookCall,
  lab: Lab,
  trigger: CheckTrigger,
  judge: (inspection: Inspection, signal: AbortSignal) => Verdicts | Promise<Verdicts>,
): Probe {
  return {
    guards: call.step?.id,
    timeoutSeconds: INSPECTION_SECONDS + lab.plan.checkTimeoutSeconds,
    async run(signal) {
      const postponed = postponement(call, lab, trigger);
      if (postponed) return postponed;
      const inspection = await inspect(call, lab);
      const { error, obstacle } = inspection;
      if (error && lacksContent(error.message) && mayBePrepared(call, lab, trigger)) {
        return later(call, `an earlier step may bring what it lacks (${error.message})`);
      }
      if (obstacle) return notChecked(call, obstacle);
      return judge(inspection, signal);
    },
  };
}

/** The same, for a check that needs the playbook to have loaded. */
export function loadedProbe(
  call: PlaybookCall,
  lab: Lab,
  trigger: CheckTrigger,
  judge: (loaded: Loaded, signal: AbortSignal) => Verdicts | Promise<Verdicts>,
): Probe {
  return inspectionProbe(call, lab, trigger, (inspection, signal) =>
    inspection.loaded && !inspection.error ? judge(inspection.loaded, signal) : notLoaded(call, inspection),
  );
}

/** What the bare call would have printed, for a wrapped one that is refused. */
export function wholeMessage({ stderr }: Inspection, { plan }: Lab): string | undefined {
  return plan.wrapped ? stripVTControlCharacters(stderr) : undefined;
}

export function notLoaded(call: PlaybookCall, { error, problem }: Inspection): Verdict {
  return notChecked(call, error ? "Ansible cannot load it" : (problem ?? "Ansible did not list its plays"));
}

export function notChecked(call: PlaybookCall, reason: string): Verdict {
  return skip(`${labelOf(call.args)} was not checked: ${reason}.`);
}

export const MISSING_ROLE = /the role '([^']+)' was not found/i;
export const MISSING_MODULE = /couldn't resolve module\/action '([^']+)'/i;
export const MISSING_FILE = /could not be found|could not find|unable to retrieve file|was not found/i;
export const EMPTY_LIMIT = /leaves us with no hosts|--limit does not match any hosts/;

function lacksContent(message: string): boolean {
  return [MISSING_ROLE, MISSING_MODULE, MISSING_FILE, EMPTY_LIMIT].some((pattern) => pattern.test(message));
}
