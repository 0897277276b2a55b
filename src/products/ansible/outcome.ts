import { someOf } from "../../formats/text.ts";
import type { Finding } from "../../model/diagnosis.ts";
import type { StepOutcome } from "../../model/step.ts";
import { hasOption, type PlaybookArguments } from "./arguments.ts";
import { readLoadError } from "./load-error.ts";
import type { Failure, Tally } from "./tally.ts";

const REASON_CHARACTERS = 240;

export interface Ended {
  exitCode: number;
  tally: Tally;
  args: PlaybookArguments;
  stderr: string;
  wrapped: boolean;
  /** rerack ended the tool. */
  aborted: boolean;
}

interface Judgement {
  outcome: StepOutcome;
  warnings: string[];
}

export function judgeRun(ended: Ended): Judgement {
  if (ended.exitCode === 0 && !ended.aborted) return judgeSuccess(ended);
  const { exitCode, tally, aborted } = ended;
  if (tally.hungUp) {
    const summary = `The terminal was closed while "${tally.currentTask}" waited for an answer.`;
    return failed(
      exitCode,
      "ansible-prompt-unanswered",
      summary,
      "Run it again, in tmux or screen if the line may drop.",
    );
  }
  const failedHosts = [...new Set([...tally.lostHosts.keys(), ...(aborted ? tally.awaitedHosts : [])])];
  return {
    outcome: { passed: false, exitCode, message: describeFailure(ended), failedHosts },
    warnings: lostHandlers(tally),
  };
}

function failed(exitCode: number, id: string, summary: string, fix: string): Judgement {
  const finding: Finding = { category: "config", id, summary, fix, action: "stop", evidence: [] };
  return { outcome: { passed: false, exitCode, message: summary, finding }, warnings: [] };
}

function judgeSuccess({ tally, args, wrapped }: Ended): Judgement {
  const passed = (...warnings: string[]): Judgement => ({ outcome: { passed: true, exitCode: 0 }, warnings });
  if (!tally.started) {
    return passed("Ansible did not load rerack's callback plugin, so only its exit code was judged.");
  }
  if (tally.matchedPlays === 0 && tally.unmatchedPatterns.size > 0) {
    return failed(
      0,
      "ansible-no-host-matched",
      `No play matched any host (${someOf([...tally.unmatchedPatterns])}), so nothing was done.`,
      "Check -i, --limit and each play's `hosts`. `ansible-inventory -i INVENTORY --graph` shows the groups.",
    );
  }
  // Facts are gathered whatever the tags say.
  const selects = hasOption(args, "--tags", "--skip-tags", "--start-at-task");
  if (tally.tasks.some((task) => !(selects && task.gathering))) return passed();
  const summary = "The playbook ran no task, so nothing was done.";
  const fix = "Compare --tags, --skip-tags and --start-at-task with the output of --list-tasks.";
  return wrapped ? passed(`${summary} ${fix}`) : failed(0, "ansible-no-task-ran", summary, fix);
}

function describeFailure({ tally, stderr, exitCode, aborted }: Ended): string {
  const real = tally.failures.filter((failure) => failure.status !== "rescued");
  const [first] = real;
  if (aborted && tally.currentTask) {
    const hosts = tally.awaitedHosts.length > 0 ? ` on ${someOf(tally.awaitedHosts)}` : "";
    return `ended during "${tally.currentTask}"${hosts}`;
  }
  const error = tally.finished ? undefined : readLoadError(stderr);
  if (error) return error.file ? `${error.file}:${error.line}: ${error.message}` : error.message;
  if (!first) return `ansible-playbook exited with ${exitCode}`;
  const alike = real.filter(({ id, status }) => id === first.id && status === first.status);
  const hosts = someOf(alike.map(({ host, delegate }) => (delegate ? `${host} -> ${delegate}` : host)));
  const what = first.status === "unreachable" ? "could not reach" : "failed on";
  const phase = first.phase ? `${first.phase}: ` : "";
  const reason = reasonOf(first);
  return `${phase}"${first.task}" ${what} ${hosts}${reason ? `: ${reason}` : ""}`;
}

/** A failed command's `msg` only says that it failed, and after `until` the only clue may be in `stdout`. */
function reasonOf(failure: Failure): string {
  const details = failure.items?.[0]?.details ?? failure.details ?? {};
  if ("censored" in details) return "the result is hidden by no_log";
  const [msg = "", ...outputs] = ["msg", "reason", "stderr", "module_stderr", "stdout", "module_stdout"].map((key) => {
    const value = details[key] ?? "";
    return (typeof value === "string" ? value : JSON.stringify(value)).trim();
  });
  const output = outputs.find(Boolean)?.split("\n").at(-1);
  const isGeneric = /^$|non-zero return code|^MODULE FAILURE|^Module result deserialization failed/i.test(msg);
  const reason = ((isGeneric && output) || msg).replace(/\s+/g, " ");
  // Whole words only: half a secret would escape redaction.
  if (reason.length <= REASON_CHARACTERS) return reason;
  return `${reason.slice(0, Math.max(0, reason.lastIndexOf(" ", REASON_CHARACTERS)))} ...`;
}

function lostHandlers({ pendingHandlers, lostHosts, finished }: Tally): string[] {
  const lost = [...pendingHandlers].filter(([host, names]) => names.size > 0 && (lostHosts.has(host) || !finished));
  if (lost.length === 0) return [];
  const names = new Set(lost.flatMap(([, names]) => [...names].map((name) => `"${name}"`)));
  return [
    `Notified handlers did not run on ${someOf(lost.map(([host]) => host))}: ${someOf([...names])}. ` +
      "A repeat will not notify them again where their tasks change nothing. " +
      "Do their work by hand, or use --force-handlers.",
  ];
}
