import type { Check, Verdict } from "../model/check.ts";
import { allSteps, type Plan } from "../model/plan.ts";
import { fail } from "./verdicts.ts";

export const PLACEHOLDER = "CHANGE-ME";
const FIX = `Replace ${PLACEHOLDER} with your lab's value.`;
const PLACEHOLDER_NAME = /\.invalid(?![\w.-])/;

// Some of them would otherwise be noticed only by a host, after the old cluster is gone.
export const placeholders: Check = {
  id: "placeholders",
  summary: `The plan's hosts and steps have no ${PLACEHOLDER} and no name under .invalid left from a template.`,
  stage: "input",
  probes({ plan }, trigger) {
    const left = trigger.type === "start" && plan.file ? leftIn(plan) : [];
    return left.length > 0 ? [{ run: async () => left }] : [];
  },
};

function leftIn(plan: Plan): Verdict[] {
  const holdsOne = (value: unknown): boolean => JSON.stringify(value).includes(PLACEHOLDER);
  const hosts = plan.hosts.filter(({ disks }) => holdsOne(disks));
  const steps = allSteps(plan).filter(({ config }) => holdsOne(config));
  const unnamed = plan.hosts.filter(({ name, address = name, bmc }) =>
    PLACEHOLDER_NAME.test(`${address} ${bmc?.address}`),
  );
  return [
    ...unnamed.map(({ name, place }) => ({
      ...fail(
        "Its own address or its BMC's is still a placeholder, ending in .invalid.",
        "Put the real one in the plan or the inventory.",
        place,
      ),
      host: name,
    })),
    ...hosts.map(({ name, place }) => ({ ...fail("Its disk is still a placeholder.", FIX, place), host: name })),
    ...steps.map(({ name, place }) =>
      fail(`"${name}" still has a placeholder, or a variable that is one.`, FIX, place),
    ),
  ];
}
