import { pauses, RESET_BMC, restartPauses } from "../bmc/confirm.ts";
import type { Patience } from "../bmc/controller.ts";
import { HardwareError } from "../failure.ts";
import { linkAt, linksAt, textAt } from "./json.ts";
import { expectOk, isOk, type Reply, retryAfterSeconds } from "./reply.ts";
import type { Call, Session } from "./session.ts";

// A configuration job, or a BMC that downloads the whole image, takes longer than any other command.
const SLOW_WORK_FACTOR = 10;
const RUNNING_TASK = ["New", "Starting", "Running", "Pending", "Suspended", "Stopping", "Cancelling", "Service"];
const FAILED_TASK = ["Exception", "Killed", "Cancelled", "Interrupted"];

/** Reads and changes resources. Writes give the BMC's final reply, whether good or bad. */
export class Client {
  readonly patience: Patience;
  readonly #session: Session;

  constructor(session: Session, patience: Patience) {
    this.#session = session;
    this.patience = patience;
  }

  get(path: string): Promise<Reply> {
    return this.#session.send({ method: "GET", path });
  }

  /** For what is known to exist. After a restart a BMC answers before all its resources are back. */
  async read(path: string): Promise<unknown> {
    const awaitRestart = restartPauses(this.patience);
    let reply = await this.get(path);
    while (reply.status === 404 && this.#session.wasSilent && (await awaitRestart(`the BMC has lost ${path}`)))
      reply = await this.get(path);
    return expectOk(`read ${path}`, reply).body;
  }

  /** Undefined where there is no link, or the BMC does not show this account what is behind it. */
  async readOptional(path: string | undefined): Promise<unknown> {
    if (path === undefined) return undefined;
    const reply = await this.get(path);
    return [400, 403, 404, 405, 501].includes(reply.status) ? undefined : expectOk(`read ${path}`, reply).body;
  }

  async members(path: string | undefined): Promise<string[]> {
    return linksAt(await this.readOptional(path), "Members");
  }

  post(path: string, body: object, { slow = false } = {}): Promise<Reply> {
    return this.#write({ method: "POST", path, body }, slow);
  }

  /** For a write whose task is the only proof that it was carried out. */
  postJob(path: string, body: object): Promise<Reply> {
    return this.#write({ method: "POST", path, body }, false, true);
  }

  delete(path: string): Promise<Reply> {
    return this.#write({ method: "DELETE", path }, false);
  }

  /** BMCs disagree on weak ETags, so after a 412 the tag is tried as a strong one, and then left out. */
  async patch(path: string, body: object, { slow = false } = {}): Promise<Reply> {
    const current = await this.get(path);
    const tag = current.headers.etag || textAt(current.body, "@odata.etag");
    for (const candidate of new Set(tag ? [tag, tag.replace(/^W\//, "")] : [])) {
      const reply = await this.#write({ method: "PATCH", path, body, headers: { "If-Match": candidate } }, slow);
      if (reply.status !== 412) return reply;
    }
    return this.#write({ method: "PATCH", path, body }, slow);
  }

  async #write(call: Call, slow: boolean, needsTask = false): Promise<Reply> {
    const seconds = this.patience.answerSeconds * (slow ? SLOW_WORK_FACTOR : 1);
    const reply = await this.#session.send({ ...call, seconds });
    const monitor = reply.headers.location ?? textAt(reply.body, "TaskMonitor") ?? linkAt(reply.body);
    return reply.status === 202 && monitor ? this.#awaitTask(monitor, reply, needsTask) : reply;
  }

  async #awaitTask(monitor: string, accepted: Reply, needsTask: boolean): Promise<Reply> {
    const pause = pauses(this.patience.confirmSeconds * SLOW_WORK_FACTOR, this.patience.signal);
    const awaitStart = pauses(this.patience.confirmSeconds / 2, this.patience.signal);
    let wasSeen = false;
    for (let reply = accepted; await pause(retryAfterSeconds(reply)); ) {
      reply = await this.get(monitor);
      // iDRAC10 names a task before it exists.
      while (reply.status === 404 && !wasSeen && (await awaitStart())) reply = await this.get(monitor);
      if (reply.status === 404 && !wasSeen && needsTask)
        throw new HardwareError("bmc-command-ignored", `the BMC's task ${monitor} never appeared`, RESET_BMC);
      // Some BMCs drop a finished task at once. The read-back then decides.
      if (reply.status === 404 || reply.status === 410) return accepted;
      wasSeen = true;
      const state = textAt(reply.body, "TaskState") ?? "";
      const hasFailed = FAILED_TASK.includes(state) || textAt(reply.body, "TaskStatus") === "Critical";
      if (hasFailed && isOk(reply)) return { ...reply, status: 500 };
      if (reply.status !== 202 && !RUNNING_TASK.includes(state)) return reply;
    }
    throw new HardwareError("bmc-busy", `the BMC's task ${monitor} did not finish`, RESET_BMC);
  }
}
