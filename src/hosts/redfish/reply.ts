import type { IncomingHttpHeaders } from "node:http";
import { printable } from "../../formats/text.ts";
import { RESET_BMC } from "../bmc/confirm.ts";
import { HardwareError } from "../failure.ts";
import { listAt, textAt } from "./json.ts";

const LONGEST_REASON = 300;
// Dell: not ready, a change is pending, a job is running. HPE: the host is changing state, or in POST.
const NOT_READY = /SYS518|LC068|RAC0679|InvalidOperationForSystemState|UnableToModifyDuringSystemPOST/;

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  /** JSON or plain text. Undefined where it is empty or a web page. */
  body: unknown;
}

export function isOk({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

/** The command was not carried out, and may be sent again. */
export function isBusy(reply: Reply): boolean {
  return reply.status === 503 || reply.status === 429 || (!isOk(reply) && mentions(reply, NOT_READY));
}

export function mentions({ body }: Reply, pattern: RegExp): boolean {
  return pattern.test(JSON.stringify(body ?? ""));
}

/** `Retry-After` holds seconds or a date. */
export function retryAfterSeconds({ headers }: Reply): number | undefined {
  const value = headers["retry-after"] ?? "";
  const seconds = /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : seconds;
}

/** The status, with the BMC's own words. */
export function reasonOf({ status, body }: Reply): string {
  const details = [
    ...listAt(body, "error", "@Message.ExtendedInfo"),
    ...listAt(body, "@Message.ExtendedInfo"),
    ...listAt(body, "Messages"),
  ];
  const texts = details.flatMap((detail) => textAt(detail, "Message") ?? []);
  const ids = details.flatMap((detail) => textAt(detail, "MessageId") ?? []);
  const words = texts.length > 0 ? texts : [textAt(body, "error", "message") ?? textAt(body)];
  const reason = [`HTTP ${status}`, ...new Set(words), ...new Set(ids)].filter(Boolean).join(", ");
  return printable(reason).slice(0, LONGEST_REASON);
}

export function rejection(command: string, reply: Reply): HardwareError {
  const message = `the BMC rejected "${command}" (${reasonOf(reply)})`;
  if (reply.status === 403 || mentions(reply, /licen[sc]e|product key|InsufficientPrivilege/i)) {
    const fix = "Use an administrator's account, and see that the BMC's licence covers Redfish and virtual media.";
    return new HardwareError("bmc-not-permitted", message, fix);
  }
  if (isBusy(reply))
    return new HardwareError("bmc-busy", `the BMC stayed busy for "${command}" (${reasonOf(reply)})`, RESET_BMC);
  return new HardwareError("bmc-command-failed", message, RESET_BMC);
}

export function expectOk(command: string, reply: Reply): Reply {
  if (!isOk(reply)) throw rejection(command, reply);
  return reply;
}
