import { didYouMean } from "../../formats/suggest.ts";
import { someOf } from "../../formats/text.ts";
import { switchOffStep } from "../../hosts/steps/switch-off.ts";
import { type Plan, type Step, selectHosts } from "../../model/plan.ts";
import { stepId } from "../../model/step-id.ts";
import { UsageError } from "../../model/usage-error.ts";

/** The plan without these hosts and the steps that are only for them, and with a step that switches them off. */
export function withoutHosts(plan: Plan, names: string[] = []): Plan {
  if (names.length === 0) return plan;
  const known = plan.hosts.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, known) || " List it under `hosts`, so that it can be switched off.";
    throw new UsageError(`--without: the plan has no host called "${unknown}".${hint}`);
  }
  const leftOut = plan.hosts.filter(({ name }) => names.includes(name));
  const hosts = plan.hosts.filter(({ name }) => !names.includes(name));
  if (hosts.length === 0) throw new UsageError("--without leaves the plan no host.");
  const isOnlyForThem = (step: Step): boolean =>
    selectHosts(leftOut, step.hosts).length > 0 && selectHosts(hosts, step.hosts).length === 0;
  const kept = (steps: Step[]): Step[] =>
    steps.filter((step) => !isOnlyForThem(step)).map((step) => ({ ...step, recover: kept(step.recover) }));
  // A cleanup that the plan does not have would let a failed install start over on unclean hosts.
  const phase = plan.cleanup.length > 0 ? "cleanup" : "steps";
  const switchOff: Step = {
    id: stepId(phase, plan[phase].length),
    kind: switchOffStep.key,
    name: `Switch off ${someOf(leftOut.map(({ name }) => name))}`,
    ...{ config: {}, hosts: [], traits: {}, env: {}, recover: [], reinstalls: [] },
  };
  const rest = {
    ...{ ...plan, hosts, leftOut },
    ...{ prepare: kept(plan.prepare), cleanup: kept(plan.cleanup), steps: kept(plan.steps) },
    ...{ tests: kept(plan.tests), finally: kept(plan.finally) },
  };
  return { ...rest, [phase]: [switchOff, ...rest[phase]] };
}
