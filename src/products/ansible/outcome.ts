import { someOf } from "../../formats/text.ts";
import type { Finding } from "../../model/diagnosis.ts";
import type { StepOutcome } from "../../model/step.ts";
import { hasOption, type PlaybookArguments } from "./arguments.ts";
import { readLoadError } from "./load-error.ts";
import { reasonIn } from "./reason.ts";
import type { Tally } from "./tally.ts";

export interface Ended {
  exitCode: number;
  tally: Tally;
  args: PlaybookArguments;
  stderr: string;
  wrapped: boolean;
  /** It is a folder without files, which says that there are no hosts yet. */
  hasEmptyInventory: boolean;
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
  const place = aborted ? undefined : tally.failures.find(({ status }) => status !== "rescued")?.path || undefined;
  return {
    outcome: {
      passed: false,
      exitCode,
      message: describeFailure(ended),
      briefMessage: describeFailure(ended, { quotes: false }),
      failedHosts,
      place,
    },
    warnings: lostHandlers(tally),
  };
}

function failed(exitCode: number, id: string, summary: string, fix: string): Judgement {
  const finding: Finding = { category: "config", id, summary, fix, action: "stop", evidence: [] };
  return { outcome: { passed: false, exitCode, message: summary, finding }, warnings: [] };
}

function judgeSuccess({ tally, args, wrapped, hasEmptyInventory }: Ended): Judgement {
  const passed = (...warnings: string[]): Judgement => ({ outcome: { passed: true, exitCode: 0 }, warnings });
  if (!tally.finished) {
    const why = tally.started
      ? "rerack's record of the playbook is cut short"
      : "rerack's callback plugin did not report";
    return passed(`${why}, so only Ansible's exit code was judged.`);
  }
  if (tally.matchedPlays === 0 && tally.unmatchedPatterns.size > 0) {
    const summary = `No play matched any host (${someOf([...tally.unmatchedPatterns])}), so nothing was done.`;
    if (wrapped && hasEmptyInventory) return passed(summary);
    return failed(
      0,
      "ansible-no-host-matched",
      summary,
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

function describeFailure({ tally, stderr, exitCode, aborted }: Ended, { quotes = true } = {}): string {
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
  const reason = quotes && reasonIn(first.items?.[0]?.details ?? first.details ?? {});
  return `${phase}"${first.task}" ${what} ${hosts}${reason ? `: ${reason}` : ""}`;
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
