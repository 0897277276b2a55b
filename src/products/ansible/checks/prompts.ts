import { fail, orPass, warn } from "../../../checks/verdicts.ts";
import { someOf } from "../../../formats/text.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { hasOption } from "../arguments.ts";
import { labelOf, type PlaybookCall } from "../call.ts";
import { unknownHostKeys } from "../host-keys.ts";
import type { Loaded } from "../inspection.ts";
import { passwordPrompts } from "../password-prompts.ts";
import { callsToCheck, loadedProbe } from "./probe.ts";

const PASSWORD_FIXES = {
  "--ask-pass": "Use an SSH key, or --connection-password-file.",
  "--ask-become-pass": "Use --become-password-file, or allow sudo without a password.",
  "--ask-vault-pass": "Use --vault-password-file.",
};

export const promptsCheck: Check = {
  id: "ansible-prompts",
  summary: "An unattended playbook asks for no password, variable, confirmation or host key",
  stage: "input",
  probes(lab, trigger) {
    if (lab.attended) return [];
    return callsToCheck(lab, trigger).map((call) => {
      const probe = loadedProbe(call, lab, trigger, (loaded) => judgePlaybook(call, loaded));
      return {
        ...probe,
        async run(signal) {
          const verdicts = [...judgeFlags(call, lab), await probe.run(signal)].flat();
          return orPass(verdicts, `${labelOf(call.args)} asks nothing that needs a terminal.`);
        },
      };
    });
  },
};

function judgeFlags(call: PlaybookCall, lab: Lab): Verdict[] {
  // A wrapped call keeps its stdin, where the answers may be waiting.
  if (lab.plan.wrapped) return [];
  const place = call.step?.place;
  const verdicts = passwordPrompts(call).map((flag) => {
    // Ansible goes on without the other two, and may not need them.
    const judge = flag === "--ask-vault-pass" ? fail : warn;
    return judge(`There is no terminal for ${flag} to ask at.`, PASSWORD_FIXES[flag], place);
  });
  if (!hasOption(call.args, "--step")) return verdicts;
  return [...verdicts, fail("There is no terminal for --step to ask at.", "Leave out --step.", place)];
}

async function judgePlaybook(call: PlaybookCall, loaded: Loaded): Promise<Verdict[]> {
  const prompts = loaded.plays.flatMap((play) => play.prompts);
  const verdicts = prompts.map(({ kind, name, file, line }) => {
    const place = file ? { file, line } : undefined;
    return kind === "variable"
      ? warn(`Without a terminal, the prompt for "${name}" gives "None".`, `Give it with -e ${name}=VALUE.`, place)
      : warn(
          `Without a terminal, the confirmation "${name}" passes unseen.`,
          "Make sure that it is safe to go on.",
          place,
        );
  });
  const unknown = (await unknownHostKeys(call, loaded)).map(({ host }) => host);
  if (unknown.length === 0) return verdicts;
  return [
    ...verdicts,
    warn(
      `known_hosts has no key for ${someOf(unknown)}, and without a terminal ssh refuses an unknown host.`,
      "Log in once by hand, or pass --ssh-common-args='-o StrictHostKeyChecking=accept-new'.",
    ),
  ];
}
