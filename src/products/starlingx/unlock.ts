import * as z from "zod";
import { lastLine } from "../../formats/last-line.ts";
import { hostSelector } from "../../formats/schema-parts.ts";
import { printable } from "../../formats/text.ts";
import { type Host, selectHosts } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import type { StepContext, StepKind } from "../../model/step.ts";
import { sleep } from "../../process/timers.ts";
import { systemCommand } from "./system-command.ts";

const KEY = "starlingx-unlock";
const CONTROLLER = "controller-0";
const SYSTEM_SECONDS = 120;
const LONGEST_PAUSE_SECONDS = 15;
/** What sysinv says while it is busy with the bootstrap's applications, or with a setting just made. */
const TOO_EARLY = /try again later|wait a few seconds|configuration in progress|not yet been inventoried/i;

const schema = z.strictObject({
  [KEY]: z.strictObject({ hosts: hostSelector.describe("Each is the bootstrapped controller-0 of a system.") }),
});

export const unlockStep: StepKind<z.output<typeof schema>> = {
  key: KEY,
  summary: "Unlocks a StarlingX controller-0, and waits through its reboots until it is enabled and available.",
  schema,
  title: () => "Unlock the controller",
  hosts: (config) => config[KEY].hosts,
  traits: () => ({ rebootsHosts: true }),
  defaultTimeoutSeconds: () => 3600,
  preview: async ({ config }, { plan }) =>
    selectHosts(plan.hosts, config[KEY].hosts).map(({ name }) => `${name}: unlock ${CONTROLLER}, which reboots it`),
  async run({ config }, context) {
    const hosts = selectHosts(context.lab.plan.hosts, config[KEY].hosts);
    const places = new Map<string, string>();
    const unlock = (host: Host): Promise<boolean> =>
      unlockController(host, context, (place) => {
        if (places.get(host.name) === place) return;
        places.set(host.name, place);
        context.log(`${host.name}: ${place}`);
        context.report({ detail: `${host.name}: ${place}` });
      });
    const results = await Promise.all(hosts.map(unlock));
    const failedHosts = hosts.filter((_, index) => !results[index]).map(({ name }) => name);
    const [first] = failedHosts;
    return first ? { passed: false, message: `${first}: ${places.get(first)}`, failedHosts } : { passed: true };
  },
  canRepeat: () => true,
};

/** Goes by the controller's state alone, so it can be repeated and resumed at any point. */
async function unlockController(
  host: Host,
  { lab, signal }: StepContext,
  say: (place: string) => void,
): Promise<boolean> {
  const system = async (verb: string): Promise<{ table: string; refusal?: string }> => {
    const options = { signal, timeoutSeconds: SYSTEM_SECONDS };
    const { exitCode, stdout, stderr } = await lab.ssh.exec(host, systemCommand(verb, CONTROLLER), options);
    const said = printable(lastLine(stderr) || lastLine(stdout)) || `system ${verb} exits with ${exitCode}`;
    return { table: stdout, refusal: exitCode === 0 ? undefined : said };
  };
  for (let pause = 0.5; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE_SECONDS)) {
    try {
      // While the services start after a reboot, `system` fails in many ways.
      const { table, refusal: silence } = await system("host-show");
      const field = (name: string): string => new RegExp(`^\\| ${name} +\\| (.*?) *\\|`, "m").exec(table)?.[1] ?? "";
      const state = ["administrative", "operational", "availability"].map(field).join(", ");
      const isIdle = !/^Unlocking/i.test(field("task")) && field("administrative") === "locked";
      const refusal = isIdle ? (await system("host-unlock")).refusal : undefined;
      say(silence ?? refusal ?? printable(state));
      if (state === "unlocked, enabled, available") return true;
      if (refusal && !TOO_EARLY.test(refusal)) return false;
    } catch (error) {
      if (!(error instanceof SshError) && !signal.aborted) throw error;
      if (error instanceof SshError && !signal.aborted) say(`no answer: ${error.message}`);
    }
    await sleep(pause, signal);
  }
  return false;
}
