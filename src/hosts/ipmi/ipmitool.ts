import { printable } from "../../formats/text.ts";
import { hostAndPort } from "../../http/urls.ts";
import type { Bmc } from "../../model/plan.ts";
import { type ProgramResult, runProgram } from "../../process/run-program.ts";
import type { IpmiAddress } from "../bmc/address.ts";
import { pauses, RESET_BMC, restartPauses } from "../bmc/confirm.ts";
import type { Patience } from "../bmc/controller.ts";
import { type LoginGate, loginRefused } from "../bmc/login-gate.ts";
import { HardwareError } from "../failure.ts";

/** A BMC turns a suite down before the password is used, so trying both costs no login. */
const USUAL_SUITES = [17, 3];
// Only -v tells these apart: without it, all end in "Unable to establish IPMI v2 / RMCP+ session".
const WRONG_SUITE = /open session response message.*(algorithm|cipher suite)|Unsupported cipher suite/i;
// So says a BMC that knows a suite, but grants it no privilege or too low a one.
const SUITE_LACKS_LEVEL = /open session response message.*(invalid|unauthorized) role/i;
const WRONG_LOGIN =
  /RAKP . HMAC is invalid|RAKP . message (has invalid|indicates an error : (unauthorized name|invalid)).*/i;
// Without a reason after "failed", the BMC did not answer.
const WRONG_LEVEL =
  /insufficient privilege|unauthorized role|invalid role|Privilege Level.*failed: (?!node busy|timeout)/i;
const BUSY = /insufficient resources|node busy|timeout|out of space|initiali[sz]ation in progress/i;
const NO_SESSION = /Unable to establish|Address lookup|Could not open socket/i;
const CHANGES = /^(chassis power (?!status)|mc reset|raw 0x00 0x08)/;
// ipmitool probes for optional features on every call.
const NOISE = /Capabilities|PICMG|VSO|IANA|IPMB address|Invalid completion code|^\s*$/;

export interface IpmiTarget {
  program: string;
  env: Record<string, string>;
  address: IpmiAddress;
  bmc: Bmc;
  gate: LoginGate;
  patience: Patience;
}

/** The password goes in the environment, never on the command line. */
export function invocation(
  { program, env, address, bmc, gate }: IpmiTarget,
  suite: number | undefined = bmc.cipherSuite ?? gate.cipherSuite,
): { command: string[]; env: Record<string, string> } {
  const user = bmc.username === undefined ? [] : ["-U", bmc.username];
  const where = ["-I", "lanplus", "-H", address.hostname, "-p", String(address.port)];
  const password = bmc.password ?? "";
  return {
    command: [program, ...where, ...user, "-E", "-L", address.privilege, "-C", String(suite), "-N", "2", "-R", "2"],
    // ipmitool prefers the first, which the user's shell may have set for another BMC.
    env: { ...env, IPMITOOL_PASSWORD: password, IPMI_PASSWORD: password, LC_ALL: "C" },
  };
}

/** Gives the command's output. `action` names it in messages. */
export async function ipmitool(target: IpmiTarget, action: string, args: string[]): Promise<string> {
  const pause = pauses(target.patience.confirmSeconds, target.patience.signal);
  const awaitRestart = restartPauses(target.patience);
  for (;;) {
    const result = await target.gate.pass(() => logInAndRun(target, args));
    if (result.exitCode === 0) return result.stdout;
    const error = failureOf(target, action, result);
    // Some BMCs meet a wrong password with silence, and it must not be sent again and again.
    const mayRestart =
      error.id === "bmc-unreachable" &&
      !/Address lookup/.test(result.stderr) &&
      (target.gate.isProven || !/RAKP/.test(result.stderr));
    if (!(mayRestart ? await awaitRestart(error.message) : error.id === "bmc-busy" && (await pause(1)))) throw error;
  }
}

/** Undefined where the BMC does not have the command. */
export function ipmitoolOptional(target: IpmiTarget, action: string, args: string[]): Promise<string | undefined> {
  return ipmitool(target, action, args).catch((error: unknown) => {
    if (error instanceof HardwareError && ["bmc-command-failed", "bmc-not-permitted"].includes(error.id))
      return undefined;
    throw error;
  });
}

async function logInAndRun(target: IpmiTarget, args: string[]): Promise<ProgramResult> {
  const { bmc, gate, patience } = target;
  const known = bmc.cipherSuite ?? gate.cipherSuite;
  const suites = known === undefined ? USUAL_SUITES : [known];
  let lacksLevel: ProgramResult | undefined;
  for (const suite of suites) {
    const { command, env } = invocation(target, suite);
    // With -v the event log takes ten lines an entry.
    const verbose = args[0] === "sel" ? [] : ["-v"];
    const options = { env, timeoutSeconds: patience.answerSeconds, signal: patience.signal };
    if (CHANGES.test(args.join(" "))) await patience.lock?.confirmLock();
    const result = await runProgram([...command, ...verbose, ...args], options);
    const refusal = WRONG_LOGIN.exec(result.stderr)?.[0];
    if (refusal && !WRONG_LEVEL.test(refusal))
      throw loginRefused(bmc.username, /name/.test(refusal) ? "unknown user" : "wrong password");
    if (result.exitCode === 0) {
      gate.cipherSuite = suite;
      gate.prove();
    }
    if (SUITE_LACKS_LEVEL.test(result.stderr)) lacksLevel = result;
    else if (!WRONG_SUITE.test(result.stderr)) return result;
  }
  if (lacksLevel) return lacksLevel;
  const fix = "Set bmc.cipherSuite to one that the BMC allows.";
  throw new HardwareError("bmc-misconfigured", `the BMC does not accept cipher suite ${suites.join(" or ")}`, fix);
}

function failureOf({ address }: IpmiTarget, action: string, { stderr, exitCode }: ProgramResult): HardwareError {
  const said = stderr.split("\n").filter((line) => !NOISE.test(line));
  const reason = printable(said.slice(-2).join("; ")).trim();
  if (/password is longer|Username is too long/i.test(reason))
    return new HardwareError("bmc-misconfigured", reason, "IPMI allows a name of 16 bytes and a password of 20.");
  // A login whose packet was lost goes on without a session, and is then denied its privilege.
  if (WRONG_LEVEL.test(reason) && !/no response from RAKP/.test(stderr)) {
    const fix = "Use an administrator's account, or end the address with ?privilegelevel=OPERATOR for an operator's.";
    return new HardwareError("bmc-not-permitted", `the account may not "${action}" (${reason})`, fix);
  }
  if (exitCode === undefined || (NO_SESSION.test(reason) && !/insufficient resources/i.test(reason))) {
    const fix = "Check bmc.address, the route to it, that IPMI over LAN is turned on in the BMC, and bmc.cipherSuite.";
    return new HardwareError(
      "bmc-unreachable",
      `the BMC at ${hostAndPort(address.hostname, address.port)} does not answer IPMI`,
      fix,
    );
  }
  if (BUSY.test(reason))
    return new HardwareError("bmc-busy", `the BMC stayed busy for "${action}" (${reason})`, RESET_BMC);
  return new HardwareError("bmc-command-failed", `the BMC rejected "${action}" (${reason})`, RESET_BMC);
}
