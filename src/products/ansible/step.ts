import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { followFile } from "../../files/follow-file.ts";
import { readSmallFile } from "../../files/small-file.ts";
import { splitLines } from "../../formats/lines.ts";
import { argumentList } from "../../formats/schema-parts.ts";
import { quoteCommand } from "../../formats/text.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, StepKind, StepOutcome } from "../../model/step.ts";
import { onlyPrints, parseArguments, withLimit } from "./arguments.ts";
import { builtInProblem } from "./built-in.ts";
import { callOf, labelOf, type PlaybookCall, type PlaybookConfig, TOOL } from "./call.ts";
import { type PlaybookEvent, parseEvent } from "./events.ts";
import { hasStaleFacts } from "./fact-cache.ts";
import { formatFailures } from "./failure-log.ts";
import { PlaybookFollower } from "./follower.ts";
import { inventoryPaths, isEmptyFolder } from "./inputs.ts";
import { targetsOf } from "./logins.ts";
import { judgeRun } from "./outcome.ts";
import { type Report, reportOf } from "./running.ts";
import type { Failure, Tally } from "./tally.ts";

const MAX_EVENT_BYTES = 8 * 1024 * 1024;
const MAX_WARNING_BYTES = 64 * 1024;

const schema = z.strictObject({ [TOOL]: argumentList }).superRefine((config, context) => {
  for (const message of parseArguments(config[TOOL]).playbooks.flatMap((word) => builtInProblem(word) ?? [])) {
    context.addIssue({ code: "custom", message, path: [TOOL] });
  }
});

export const playbookStep: StepKind<PlaybookConfig> = {
  key: TOOL,
  summary: "Runs ansible-playbook with these arguments. `rerack:NAME` is a built-in playbook.",
  schema,
  takesArguments: true,
  title(config) {
    const args = parseArguments(config[TOOL]);
    return args.playbooks.length === 0 ? TOOL : `${TOOL} ${labelOf(args)}`;
  },
  tools: () => [TOOL],
  traits: () => ({ runsUsersProgram: true }),
  preview: async (step) => [quoteCommand([TOOL, ...step.config[TOOL]])],
  run: runPlaybook,
};

async function runPlaybook(step: Step<PlaybookConfig>, context: StepContext): Promise<StepOutcome> {
  const { lab, stepDir, attempt } = context;
  const call = callOf(step, lab);
  const wrapped = lab.plan.wrapped !== undefined;
  const flushes = !wrapped && hasStaleFacts(step, lab.plan, { attempt, repeat: context.repeats !== undefined });
  const eventsFile = join(stepDir, "ansible-events.jsonl");
  const report = await reportOf(step, lab);
  const follower = new PlaybookFollower(call, context, report);
  const { tally } = follower;
  const stopFollowing = followEvents(eventsFile, (events) => follower.follow(events));
  const warningLines = splitLines((line) => line.trim() && follower.show(lab.secrets.redact(line)), MAX_WARNING_BYTES);
  let exitCode: number;
  try {
    await follower.start();
    exitCode = await context.runTool({
      command: [lab.findTool(TOOL) ?? TOOL, ...(flushes ? ["--flush-cache"] : []), ...limited(call.words, context)],
      env: {
        ANSIBLE_CALLBACK_PLUGINS: call.config.pluginPath("callback"),
        // Its output goes to pipes, where Python would hold back a prompt, and lose the last lines when it is ended.
        // The plugin knows this value, and keeps it from the tasks.
        PYTHONUNBUFFERED: call.env.PYTHONUNBUFFERED || "rerack",
        RERACK_ANSIBLE_EVENTS: eventsFile,
        ...follower.env,
      },
      interactive: true,
      onOutput: context.show && ((stream, chunk) => stream === "stderr" && warningLines.push(chunk)),
    });
  } finally {
    await stopFollowing().finally(() => follower.end());
  }
  if (exitCode === 0 && onlyPrints(call.args)) return { passed: true, exitCode };

  saveFailures(tally.failures, stepDir);
  const inventory = inventoryPaths(call);
  const { outcome, warnings } = judgeRun({
    exitCode,
    tally,
    args: call.args,
    stderr: readSmallFile(join(stepDir, "stderr.log")) ?? "",
    wrapped,
    hasEmptyInventory: inventory.length > 0 && inventory.every(isEmptyFolder),
    aborted: context.signal.aborted,
  });
  for (const warning of warnings) context.warn(warning);
  const hostsLeft = outcome.failedHosts?.length ? unfinishedHosts(tally, report, call) : undefined;
  return { ...outcome, hostsLeft, timings: tally.timings(Date.now() / 1000), recap: tally.recap };
}

/** These hosts lie within the user's own. A file holds any number of them. */
function limited(words: string[], { onlyHosts, stepDir }: StepContext): string[] {
  if (!onlyHosts) return words;
  const file = join(stepDir, "ansible-limit.txt");
  writeFileSync(file, `${onlyHosts.join("\n")}\n`);
  return withLimit(words, `@${file}`);
}

/** Undefined where they cannot be told, as when a later playbook of the call was never loaded. */
function unfinishedHosts(tally: Tally, { loaded }: Report, { args }: PlaybookCall): string[] | undefined {
  if (args.playbooks.length > 1) return undefined;
  if (!tally.endedEarly) return [...tally.lostHosts.keys()];
  return loaded && targetsOf(loaded).map(({ name }) => name);
}

function saveFailures(failures: Failure[], stepDir: string): void {
  if (failures.length === 0) return;
  try {
    writeFileSync(join(stepDir, "ansible-failures.log"), formatFailures(failures), { mode: 0o600 });
  } catch {
    // The disk is full. The outcome still names the first.
  }
}

/** From the file's start, so that after `resume` the earlier events are simply read again. */
function followEvents(file: string, onEvents: (events: PlaybookEvent[]) => Promise<void>): () => Promise<void> {
  const events: PlaybookEvent[] = [];
  const lines = splitLines((line) => {
    const event = parseEvent(line);
    if (event) events.push(event);
  }, MAX_EVENT_BYTES);
  return followFile(file, 0, async (chunk) => {
    lines.push(chunk);
    if (events.length > 0) await onEvents(events.splice(0));
  }).stop;
}
