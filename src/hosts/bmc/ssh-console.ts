import { messageOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import type { Bmc } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import { sleep, withDeadline } from "../../process/timers.ts";
import { resolveEndpoint } from "../../ssh/endpoint.ts";
import { HostKeys } from "../../ssh/host-keys.ts";
import { connectByLibrary, type LibraryConnection, NoCommonAlgorithm } from "../../ssh/library-connection.ts";
import { HardwareError } from "../failure.ts";
import type { ConsoleListener } from "./console-recorder.ts";
import type { SshConsoleAddress } from "./controller.ts";
import { type LoginGate, loginRefused } from "./login-gate.ts";

/** A BMC's shell drops what is typed before its prompt, which not every shell ends in the same way. */
const PROMPT_SECONDS = 5;
const PROMPT = /[>#$] ?$/;

interface SshConsole {
  address: SshConsoleAddress;
  bmc: Bmc;
  gate: LoginGate;
  lab: Lab;
}

/** Nothing is typed but the command that leads from the BMC's shell to the console. */
export async function readSshConsole(target: SshConsole, listener: ConsoleListener): Promise<void> {
  const { signal, onAttached, onOutput } = listener;
  const { command } = target.address;
  const connection = await target.gate.pass(() => logIn(target, signal));
  signal.addEventListener("abort", connection.close);
  try {
    if (signal.aborted) return;
    const shell = await connection.shell().catch((error: unknown) => {
      throw failureOf(target, error);
    });
    const prompted = new AbortController();
    shell.stderr.on("data", onOutput);
    shell.stdout.on("data", onOutput).on("data", (chunk) => PROMPT.test(String(chunk)) && prompted.abort());
    if (command) {
      await Promise.race([sleep(PROMPT_SECONDS, prompted.signal), shell.exitCode]);
      prompted.abort();
      shell.stdin.write(`${command}\r`);
    }
    onAttached();
    await shell.exitCode;
  } finally {
    signal.removeEventListener("abort", connection.close);
    connection.close();
  }
}

/** Directly, as for Redfish, and with the BMC's password alone. Its host key is held to the same rules as a host's. */
async function logIn(target: SshConsole, signal: AbortSignal): Promise<LibraryConnection> {
  const { address, bmc, gate, lab } = target;
  const ssh = { user: bmc.username, password: bmc.password, port: address.port, jump: "none" };
  try {
    const endpoint = { ...(await resolveEndpoint(address.hostname, ssh, lab.env)), keyFiles: [], agent: undefined };
    const trust = new HostKeys(lab.home).trustFor(endpoint, { name: address.hostname, ssh, disks: [] });
    const connect = (limit: AbortSignal): Promise<LibraryConnection> =>
      connectByLibrary(endpoint, trust, undefined, limit);
    const connection = await withDeadline(endpoint.connectSeconds, connect, signal);
    gate.prove();
    return connection;
  } catch (error) {
    throw failureOf(target, error);
  }
}

function failureOf({ bmc }: SshConsole, error: unknown): HardwareError {
  const failure = error instanceof SshError ? error.failure : undefined;
  if (failure === "login") return loginRefused(bmc.username, "over SSH");
  const isLasting = failure === "host-key" || error instanceof NoCommonAlgorithm;
  const message = `SSH to the BMC failed (${messageOf(error)})`;
  return new HardwareError(isLasting ? "bmc-misconfigured" : "bmc-unreachable", message, "Log in to the BMC with ssh.");
}
