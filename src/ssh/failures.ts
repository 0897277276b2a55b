import { SshError } from "../model/ssh.ts";
import type { Endpoint } from "./endpoint.ts";

const REASONS: [RegExp, string][] = [
  [/ECONNREFUSED|Connection refused/, "Connection refused"],
  [/EHOSTUNREACH|No route to host/, "No route to host"],
  [/ENETUNREACH|Network is unreachable/, "Network is unreachable"],
  [/ENOTFOUND|EAI_AGAIN|Could not resolve/, "Could not resolve hostname"],
  [/ETIMEDOUT|timed out/i, "Connection timed out"],
  [/ECONNRESET|EPIPE|before handshake|Connection (?:closed|reset)/, "Connection closed before login"],
];

export function unreachable({ hostname, port, jump }: Endpoint, said: string): SshError {
  const reason = REASONS.find(([pattern]) => pattern.test(said))?.[1] ?? said;
  return new SshError(
    "unreachable",
    `cannot reach ${hostname} port ${port}${jump ? ` through ${jump.hostname}` : ""}: ${reason}`,
    "Check that the host is up, that sshd runs there, and that its address and port are right.",
  );
}

/** A busy sshd drops new connections at random (MaxStartups). */
export function wasDropped(error: unknown): boolean {
  return error instanceof SshError && error.message.endsWith("closed before login");
}

export function loginRefused({ user, hostname, keyFiles, agent, password }: Endpoint): SshError {
  const tried = [...keyFiles, ...(agent ? ["the agent's keys"] : []), ...(password ? ["the password"] : [])];
  return new SshError(
    "login",
    `${user}@${hostname}: Permission denied (${tried.length > 0 ? `tried ${tried.join(", ")}` : "no key or password to try"})`,
    "Set the right user, and key or password, under ssh. A key with a passphrase must be in ssh-agent.",
  );
}

export function passwordRefused({ user, hostname }: Endpoint): SshError {
  return new SshError(
    "login",
    `${user}@${hostname}: Permission denied (the password was refused, and is not sent again)`,
    "Correct the user or the password.",
  );
}

/** Something answered, and turned rerack away or was turned away by it. */
export function isRefusal({ failure }: SshError): boolean {
  return failure === "login" || failure === "host-key";
}
