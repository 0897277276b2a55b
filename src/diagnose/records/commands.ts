// The installer and Ansible append to their logs, and a journal holds many boots.
import type { LogRecord } from "./record.ts";

/** The folded texts by which the lines below are found. */
export const COMMAND_LITERALS = [
  ...["openshiftinstaller", "play[", "playrecap", "error!", "[error]:", "playbook:"],
  ...["success=", "changedrc=", "--reboot--", "--boot", "linuxversion"],
];

const SIGN = new RegExp(
  `^(?:${[
    String.raw`(OpenShift Installer (?:v?\d|unreleased)|-- (?:Reboot|Boot \w+) --)`,
    String.raw`(PLAY \[)`,
    String.raw`(TASK:? \[)`,
    "(PLAY RECAP)",
    String.raw`(ERROR! |\[ERROR\]: (?!Task failed|User interrupted))`,
    String.raw`(playbook: |\S+ \| (?:SUCCESS|CHANGED|FAILED|UNREACHABLE))`,
    String.raw`(Linux version \d)`,
  ].join("|")})`,
);

/** Gives the number of each record's command or boot. It must see the records in order. */
export function createCommandCounter(): (record: LogRecord) => number {
  let command = 0;
  let isInPlaybook = false;
  let lastPid: string | undefined;
  return ({ body, pid, unit }) => {
    const sign = SIGN.exec(body);
    if (!sign) return command;
    const [, banner, play, task, recap, error, other, kernel] = sign;
    if (banner || (kernel && unit === "kernel")) return ++command;
    if (kernel) return command;
    const isNewProcess = pid !== lastPid;
    if (play ? isNewProcess || !isInPlaybook : error ? isNewProcess || !isInPlaybook : other && isNewProcess) command++;
    isInPlaybook = Boolean(play || task) || (isInPlaybook && !recap && !error?.startsWith("ERROR!") && !isNewProcess);
    lastPid = pid;
    return command;
  };
}
