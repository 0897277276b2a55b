import { randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { sizeOf } from "../../files/follow-file.ts";
import { readJson, writeJson } from "../../files/json-file.ts";
import { packageFile } from "../../files/package-files.ts";
import { lastLine } from "../../formats/last-line.ts";
import { quoteCommand } from "../../formats/text.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { type RemoteOptions, SshError } from "../../model/ssh.ts";
import type { StepContext } from "../../model/step.ts";
import { pauses } from "../bmc/confirm.ts";
import { asProblem } from "../reach.ts";

const TIDY_SECONDS = 20;
const SHELL = ["sh", "-s"];

interface JobOrder extends Pick<RemoteOptions, "become" | "env"> {
  command: string[];
  /** Gets the output. Beside it is the record by which `resume` finds the command again. */
  log: string;
  onOutput(): void;
}

interface JobRecord {
  id: string;
  /** The boot that it was started in, once the host has said so. */
  boot?: string;
  exitCode?: number;
}

export type JobEnd =
  | { exitCode: number }
  /** `gone`: it has ended without an exit code, as in a reboot. */
  | { problem: SshError | "gone" | "ended" };

export type JobResult = JobEnd & { mayStillRun: boolean };

/** Runs a command on a host once, whatever becomes of the connection or of rerack. A failed one leaves no process. */
export async function runJob(host: Host, order: JobOrder, context: StepContext): Promise<JobResult> {
  const { lab, signal } = context;
  const file = recordOf(order.log);
  const resumed = readJson<JobRecord>(file);
  const job = resumed ?? { id: randomUUID() };
  let offset = sizeOf(order.log);
  let mayHaveStarted = resumed !== undefined;
  writeJson(file, job);

  async function follow(onContact: () => void): Promise<JobEnd> {
    let said = "";
    const result = await lab.ssh
      .exec(host, SHELL, {
        stdin: scriptFor("follow", job.id, String(offset), job.boot ?? ""),
        env: { ...order.env, RERACK_JOB: quoteCommand(order.command) },
        become: order.become,
        signal,
        onStdout(chunk) {
          offset += chunk.length;
          keep(order.log, chunk);
          order.onOutput();
        },
        onStderr(chunk) {
          said += chunk;
          const boot = /^rerack-job boot (.*)\n/m.exec(said)?.[1];
          if (boot === undefined) return;
          mayHaveStarted = true;
          onContact();
          if (job.boot === undefined) save(file, Object.assign(job, { boot }));
        },
      })
      .catch(asProblem);
    if (result instanceof SshError) return { problem: result };
    const code = /^rerack-job exit (\d+)$/m.exec(said)?.[1];
    if (code !== undefined) return { exitCode: Number(code) };
    if (/^rerack-job gone$/m.test(said)) return { problem: "gone" };
    if (said.includes("rerack-job boot")) return { problem: new SshError("lost", lastLine(said), "") };
    // It never got as far as the script, as where sudo is refused.
    keep(order.log, Buffer.from(said));
    return { exitCode: result.exitCode };
  }

  async function awaitEnd(): Promise<JobEnd> {
    const patience = (): ReturnType<typeof pauses> => pauses(lab.plan.watch.patienceSeconds, signal);
    let pause = patience();
    for (;;) {
      const end = await follow(() => {
        pause = patience();
      });
      if (signal.aborted && !("exitCode" in end)) return { problem: "ended" };
      if (!("problem" in end) || typeof end.problem === "string") return end;
      const { failure } = end.problem;
      mayHaveStarted ||= failure === "lost";
      // A host with a new key has a new system, in which nothing of the old one runs.
      if (mayHaveStarted && failure === "host-key") return { problem: "gone" };
      if (!mayHaveStarted || failure === "login" || !(await pause()))
        return signal.aborted ? { problem: "ended" } : end;
      if (failure === "lost") context.log(`${host.name}: the connection was lost; looking for the command again`);
    }
  }

  const end = job.exitCode === undefined ? await awaitEnd() : { exitCode: job.exitCode };
  if ("exitCode" in end) save(file, { ...job, ...end });
  if (!mayHaveStarted) return { ...end, mayStillRun: false };
  const hasPassed = "exitCode" in end && end.exitCode === 0;
  const tidied = await lab.ssh
    .exec(host, SHELL, {
      stdin: scriptFor(hasPassed ? "forget" : "end", job.id),
      become: order.become,
      timeoutSeconds: TIDY_SECONDS,
    })
    .catch(asProblem);
  const hasEnded = "exitCode" in end || end.problem === "gone";
  return { ...end, mayStillRun: tidied instanceof SshError ? !hasEnded : !hasPassed && tidied.exitCode !== 0 };
}

/** For another process than the one that started it. Gives whether it still runs, or the reason why that is not known. */
export async function tendJob(
  action: "ask" | "end",
  host: Host,
  { log, become }: Pick<JobOrder, "log" | "become">,
  lab: Lab,
): Promise<boolean | SshError> {
  const job = readJson<JobRecord>(recordOf(log));
  if (!job || job.exitCode !== undefined) return false;
  const options = { stdin: scriptFor(action, job.id), become, timeoutSeconds: TIDY_SECONDS };
  const result = await lab.ssh.exec(host, SHELL, options).catch(asProblem);
  return result instanceof SshError ? result : /^rerack-job running$/m.test(result.stderr);
}

function recordOf(log: string): string {
  return log.replace(/[^/]+$/, ".job.json");
}

function scriptFor(...words: string[]): string {
  return `${readFileSync(packageFile("src/hosts/command/job.sh"), "utf8")}${quoteCommand(["job", ...words])} </dev/null; exit\n`;
}

// A full disk here must not break off what runs on a host.
function keep(log: string, chunk: Buffer): void {
  try {
    appendFileSync(log, chunk);
  } catch {}
}

function save(file: string, job: JobRecord): void {
  try {
    writeJson(file, job);
  } catch {}
}
