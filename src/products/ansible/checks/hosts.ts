import { pass, skip, warn } from "../../../checks/verdicts.ts";
import { printable } from "../../../formats/text.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import { messageOf } from "../../../model/errors.ts";
import type { Lab } from "../../../model/lab.ts";
import type { Host } from "../../../model/plan.ts";
import { SshError } from "../../../model/ssh.ts";
import { withDeadline } from "../../../process/timers.ts";
import { type OptionName, valuesOf } from "../arguments.ts";
import type { PlaybookCall } from "../call.ts";
import { asAnsibleBoolean } from "../config-file.ts";
import { checksHostKey } from "../host-keys.ts";
import type { InspectedHost, Loaded } from "../inspection.ts";
import { loginOf, targetsOf } from "../logins.ts";
import { passwordPrompts } from "../password-prompts.ts";
import { callsToCheck, hostsMayChange, later, loadedProbe } from "./probe.ts";

const UNREACHABLE_FIX = "Check that it is on, and its address in the inventory.";

interface Target {
  inspected: InspectedHost;
  host: Host;
  call: PlaybookCall;
  loaded: Loaded;
}

// Both only warn: the playbook may be what creates the hosts, or what sets up sudo.
export const hostChecks: Check[] = [
  targetCheck("ansible-reachable", "The hosts that the plays target accept the inventory's login", judgeLogin),
  targetCheck("ansible-become", "`become` works on the hosts where the plays use it", judgeBecome),
];

function targetCheck(
  id: string,
  summary: string,
  judge: (target: Target, lab: Lab, signal: AbortSignal) => Promise<Verdict | undefined>,
): Check {
  return {
    id,
    summary,
    stage: "host",
    probes(lab, trigger) {
      // Several playbooks on one inventory would say the same of each host.
      const said = new Set<string>();
      const isNew = (verdict: Verdict): boolean => said.size < said.add(`${verdict.host} ${verdict.message}`).size;
      return callsToCheck(lab, trigger).map((call) =>
        loadedProbe(call, lab, trigger, async (loaded, signal) => {
          if (hostsMayChange(call, lab, trigger)) return later(call, "an earlier step restarts its hosts");
          const verdicts = targetsOf(loaded).map(async (inspected): Promise<Verdict[]> => {
            const host = loginOf(inspected, call);
            const verdict = host
              ? await judge({ inspected, host, call, loaded }, lab, signal)
              : skip("It is not reached by SSH, or only the run can work out its address.");
            return verdict ? [{ ...verdict, host: inspected.name }] : [];
          });
          return (await Promise.all(verdicts)).flat().filter(isNew);
        }),
      );
    },
  };
}

function isPiped({ args }: PlaybookCall, option: OptionName): boolean {
  return valuesOf(args, option).at(-1) === "-";
}

/** Once for both checks, so that a silent host costs one timeout and a wrong password one try. */
function tryLogin({ inspected, host, call }: Target, lab: Lab, signal: AbortSignal): Promise<Verdict> {
  return lab.once(`ansible login ${JSON.stringify(host)}`, async () => {
    const isUnknown = inspected.unresolved.some((name) => !/become|sudo/.test(name));
    const isAsked = passwordPrompts(call).includes("--ask-pass") || isPiped(call, "--connection-password-file");
    if (isUnknown || isAsked) return skip("Only the run will know its login.");
    try {
      await withDeadline(lab.plan.checkTimeoutSeconds, (signal) => lab.ssh.exec(host, ["true"], { signal }), signal);
      return pass("The inventory's login works.");
    } catch (error) {
      if (!(error instanceof SshError)) return warn(`There is no login to it: ${messageOf(error)}.`, UNREACHABLE_FIX);
      if (error.failure === "held-back") return skip("It answers. Its password is left for Ansible to try.");
      if (error.failure === "host-key" && !checksHostKey(inspected, call)) {
        return warn(`Ansible ignores host keys, but rerack cannot capture logs from it: ${error.message}.`, error.fix);
      }
      return warn(`There is no login to it: ${error.message}.`, error.fix);
    }
  });
}

async function judgeLogin(target: Target, lab: Lab, signal: AbortSignal): Promise<Verdict | undefined> {
  return target.host.local ? undefined : tryLogin(target, lab, signal);
}

async function judgeBecome(target: Target, lab: Lab, signal: AbortSignal): Promise<Verdict | undefined> {
  const { inspected, host, call, loaded } = target;
  const { variables, keywords, unresolved } = inspected;
  const inPlays = loaded.plays.some((play) => play.becomes && play.hosts.includes(host.name));
  if (!(asAnsibleBoolean(variables.ansible_become) ?? inPlays)) return undefined;
  const method = variables.ansible_become_method ?? keywords.become_method ?? "sudo";
  if (!/(^|\.)sudo$/.test(method)) return skip(`Only sudo is checked, and it uses ${method}.`);
  const isAsked = passwordPrompts(call).includes("--ask-become-pass") || isPiped(call, "--become-password-file");
  if (isAsked || unresolved.some((name) => /become|sudo/.test(name))) {
    return skip("Only the run will know its become password.");
  }
  if (!host.local && (await tryLogin(target, lab, signal)).status !== "pass")
    return skip("rerack has not logged in to it.");
  const options = { become: true, signal, timeoutSeconds: lab.plan.checkTimeoutSeconds };
  const refusal = await lab.ssh.exec(host, ["true"], options).then(
    ({ exitCode, stderr }) => (exitCode === 0 ? undefined : printable(stderr).trim() || `sudo exits ${exitCode}`),
    (error) => (error instanceof SshError && error.failure === "held-back" ? error : messageOf(error)),
  );
  if (refusal instanceof SshError) return skip("Its sudo password is left for Ansible to try.");
  if (refusal === undefined) return pass("The user can become root.");
  return warn(
    `The user cannot become root: ${refusal}`,
    "Set ansible_become_password, pass --become-password-file, or allow sudo without a password.",
  );
}
