import * as z from "zod";
import { lastLine } from "../../formats/last-line.ts";
import { type Host, selectHosts } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import type { StepContext, StepKind } from "../../model/step.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { HardwareError } from "../failure.ts";
import { asProblem, awaitBoot, sshFailure } from "../reach.ts";
import { spareByAddress } from "../spare-this-machine.ts";
import { hosts, nameHosts } from "./parts.ts";

const SEND_SECONDS = 30;
// The shutdown ends the shell that asked for it, which is no failure.
const REBOOT = "systemctl reboot 2>/dev/null || reboot";
const ENDED_BY_SIGNAL = 128;

const schema = z.strictObject({ reboot: z.strictObject({ hosts }) });

export const rebootStep: StepKind<z.infer<typeof schema>> = {
  key: "reboot",
  summary: "Restarts hosts over SSH, and waits until each answers from a new boot.",
  schema,
  title: ({ reboot }) => `Reboot ${nameHosts(reboot.hosts)}`,
  hosts: ({ reboot }) => reboot.hosts,
  traits: () => ({ rebootsHosts: true, needsRoot: true }),
  defaultTimeoutSeconds: () => 30 * 60,
  preview: async ({ config }, { plan }) =>
    selectHosts(plan.hosts, config.reboot.hosts).map(({ name }) => `${name}: reboot, and wait for SSH`),
  async run({ config }, context) {
    const failures = await onEachHost(hostsFor(config.reboot.hosts, context), context, async (host, say) => {
      // After `resume`, a host that was told once is only waited for.
      await context.remember(`rebooted ${host.name}`, () => sendReboot(host, context));
      say("is rebooting");
      await awaitBoot(host, context, { seconds: Number.POSITIVE_INFINITY });
      say("is back");
    });
    return outcomeOf(failures);
  },
};

async function sendReboot(host: Host, { lab, boots, signal }: StepContext): Promise<true> {
  await spareByAddress(host, lab);
  const unreached = await boots.expectNew(host, signal).catch(asProblem);
  if (unreached) throw sshFailure(unreached);
  await lab.confirmLock();
  const options = { become: true, signal, timeoutSeconds: SEND_SECONDS };
  const sent = await lab.ssh.exec(host, ["sh", "-c", REBOOT], options).catch(asProblem);
  // A connection to a host that is going down would hang, not close.
  lab.ssh.disconnect(host);
  if (sent instanceof SshError) {
    if (sent.failure !== "lost" && sent.failure !== "timeout") throw sshFailure(sent);
  } else if (sent.exitCode !== 0 && sent.exitCode < ENDED_BY_SIGNAL) {
    const message = `it would not reboot (${lastLine(sent.stderr) || `exit ${sent.exitCode}`})`;
    throw new HardwareError("reboot-refused", message, "Allow the SSH user sudo, or log in as root.");
  }
  return true;
}
