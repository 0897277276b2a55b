import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { followFile } from "../../files/follow-file.ts";
import { splitLines } from "../../formats/lines.ts";
import { argumentList } from "../../formats/schema-parts.ts";
import { quoteCommand } from "../../formats/text.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, StepKind, StepOutcome } from "../../model/step.ts";
import { onlyPrints, parseArguments } from "./arguments.ts";
import { builtInProblem } from "./built-in.ts";
import { callOf, labelOf, type PlaybookConfig, readSmallFile, TOOL } from "./call.ts";
import { type PlaybookEvent, parseEvent } from "./events.ts";
import { hasStaleFacts } from "./fact-cache.ts";
import { formatFailures } from "./failure-log.ts";
import { judgeRun } from "./outcome.ts";
import { Prompter } from "./prompter.ts";
import { Tally } from "./tally.ts";

const MAX_EVENT_BYTES = 8 * 1024 * 1024;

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
  const tally = new Tally();
  const prompter = new Prompter(context);

  const stopFollowing = followEvents(eventsFile, async (events) => {
    for (const event of events) {
      tally.add(event);
      await prompter.follow(event);
    }
    context.report(tally.progress(), { advanced: events.some(({ event }) => event !== "retry") });
  });
  let exitCode: number;
  try {
    await prompter.beforeStart(call);
    exitCode = await context.runTool({
      command: [lab.findTool(TOOL) ?? TOOL, ...(flushes ? ["--flush-cache"] : []), ...call.words],
      env: {
        ANSIBLE_CALLBACK_PLUGINS: call.config.pluginPath("callback"),
        // Its output goes to files, where Python would hold back a prompt, and lose the last lines when it is ended.
        // The plugin knows this value, and keeps it from the tasks.
        PYTHONUNBUFFERED: call.env.PYTHONUNBUFFERED || "rerack",
        RERACK_ANSIBLE_EVENTS: eventsFile,
        RERACK_ANSIBLE_ANSWERS: prompter.answersFile ?? "",
      },
      interactive: true,
    });
  } finally {
    await stopFollowing().finally(() => prompter.end());
  }
  if (exitCode === 0 && onlyPrints(call.args)) return { passed: true, exitCode };

  if (tally.failures.length > 0) {
    writeFileSync(join(stepDir, "ansible-failures.log"), formatFailures(tally.failures), { mode: 0o600 });
  }
  const stderr = readSmallFile(join(stepDir, "stderr.log")) ?? "";
  const aborted = context.signal.aborted;
  const { outcome, warnings } = judgeRun({ exitCode, tally, args: call.args, stderr, wrapped, aborted });
  for (const warning of warnings) context.warn(warning);
  return { ...outcome, timings: tally.slowestTasks(Date.now() / 1000) };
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
