// Logs in with the ssh program, as a master that later commands share.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../files/package-files.ts";
import { quoteCommand } from "../formats/text.ts";
import { SshError } from "../model/ssh.ts";
import { runProgram } from "../process/run-program.ts";
import { childChannel } from "./child-channel.ts";
import { type Connection, KEEPALIVE_SECONDS, KEEPALIVES_MISSED } from "./connection.ts";
import type { Endpoint } from "./endpoint.ts";
import { loginRefused, unreachable } from "./failures.ts";
import type { Trust } from "./host-keys.ts";
import { knownKeysOf } from "./known-hosts.ts";

const LOGGED_IN = "rerack-logged-in";
const SSH_ITSELF_FAILED = 255;
/** A socket's path may have about 100 bytes. */
const LONGEST_TEMP_DIR = 50;

export interface ProgramConnection extends Connection {
  proxyCommand(to: Endpoint): string;
}

interface Login {
  endpoint: Endpoint;
  trust: Trust;
  jump: ProgramConnection | undefined;
  env: Record<string, string>;
  signal: AbortSignal;
}

class KeyRefused extends Error {}

export async function connectByProgram(login: Login): Promise<ProgramConnection> {
  const { trust } = login;
  for (const keys of trust.mayChange && trust.keys.length > 0 ? [trust.keys, []] : [trust.keys]) {
    try {
      return await startMaster(login, keys);
    } catch (error) {
      if (!(error instanceof KeyRefused)) throw error;
    }
  }
  const message = `the host key of ${login.endpoint.hostname} is revoked, or its certificate is not valid`;
  throw trust.refusal() ?? new SshError("host-key", message, "Log in with ssh to see why.");
}

function asOptions(options: Record<string, string | number>): string[] {
  return Object.entries(options).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
}

/** ssh sees only the trusted keys, in a throwaway file, to which it adds a first key. */
async function startMaster({ endpoint, trust, jump, env, signal }: Login, keys: string[]): Promise<ProgramConnection> {
  const { program, password } = endpoint;
  if (!program) {
    throw new SshError(
      "login",
      `the settings of ${endpoint.hostname} need the ssh program`,
      "Install OpenSSH's client.",
    );
  }
  signal.throwIfAborted();
  const dir = mkdtempSync(join(tmpdir().length > LONGEST_TEMP_DIR ? "/tmp" : tmpdir(), "rerack-ssh-"));
  const [socket, knownHosts, asked] = [join(dir, "socket"), join(dir, "known_hosts"), join(dir, "asked")];
  const entries = [
    ...keys.map((key) => `* ${key}`),
    ...trust.authorities.map((key) => `@cert-authority * ${key}`),
    ...trust.revoked.map((key) => `@revoked * ${key}`),
  ];
  writeFileSync(knownHosts, `${entries.join("\n")}\n`);
  const options = asOptions({
    ControlMaster: "yes",
    ControlPersist: "no",
    ControlPath: socket,
    UserKnownHostsFile: knownHosts,
    GlobalKnownHostsFile: "/dev/null",
    StrictHostKeyChecking: keys.length === 0 && !trust.refusal() ? "accept-new" : "yes",
    CheckHostIP: "no",
    HashKnownHosts: "no",
    UpdateHostKeys: "no",
    BatchMode: password === undefined ? "yes" : "no",
    NumberOfPasswordPrompts: 1,
    ServerAliveInterval: KEEPALIVE_SECONDS,
    ServerAliveCountMax: KEEPALIVES_MISSED,
    ClearAllForwardings: "yes",
    RemoteCommand: "none",
    LogLevel: "ERROR",
    ...(jump && { ProxyCommand: jump.proxyCommand(endpoint) }),
  });
  const askpass = { SSH_ASKPASS: packageFile("src/ssh/askpass.sh"), SSH_ASKPASS_REQUIRE: "force", DISPLAY: ":" };
  // The master lives as long as its stdin, so it cannot outlive rerack.
  const master = childChannel(
    [program.path, "-T", ...options, ...withoutJumpFlag(program.args), `echo ${LOGGED_IN}; exec cat`],
    password === undefined ? env : { ...env, ...askpass, RERACK_SSH_PASSWORD: password, RERACK_SSH_ASKED: asked },
  );
  let isOpen = true;
  let said = "";
  const close = (): void => {
    isOpen = false;
    master.close();
    master.kill();
    rmSync(dir, { recursive: true, force: true });
  };
  signal.addEventListener("abort", close);
  master.stderr.on("data", (chunk: Buffer) => {
    said = `${said}${chunk}`.slice(-4096);
  });
  const loggedIn = await new Promise<boolean>((resolve) => {
    let printed = "";
    master.stdout.on("data", (chunk: Buffer) => {
      printed = `${printed}${chunk}`.slice(-4096);
      if (printed.includes(LOGGED_IN)) resolve(true);
    });
    master.stderr.on("close", () => resolve(false));
  });
  signal.throwIfAborted();
  const seen = knownKeysOf(readFileSync(knownHosts, "utf8"), endpoint.knownAs).keys;
  const key = loggedIn || keys.length === 0 ? seen[0] : undefined;
  if (key) trust.accept(key);
  const wasAsked = existsSync(asked);
  if (wasAsked) endpoint.onPassword?.(loggedIn);
  if (!loggedIn) {
    close();
    throw wasAsked ? loginRefused(endpoint) : failureOf(endpoint, said);
  }
  void master.exitCode.then(close);

  // Should the master be gone, a client must fail rather than connect by itself, unverified.
  const client = [program.path, "-F", "/dev/null", "-S", socket, ...asOptions({ ProxyCommand: "false" })];
  const isAlive = async (): Promise<boolean> =>
    (await runProgram([...client, "-O", "check", "master"], { env })).exitCode === 0;
  return {
    async open(commandLine) {
      const channel = childChannel([...client, "-T", "master", commandLine], env);
      const exitCode = channel.exitCode.then(async (code) => {
        if (code !== SSH_ITSELF_FAILED || (await isAlive())) return code;
        close();
        return undefined;
      });
      return { ...channel, exitCode };
    },
    proxyCommand: (to) =>
      quoteCommand([...client, "-W", `[${to.hostname}]:${to.port}`, "master"]).replaceAll("%", "%%"),
    isOpen: () => isOpen,
    close,
  };
}

/** The jump host is logged in to separately, and ssh refuses `-J` beside a ProxyCommand. */
function withoutJumpFlag(args: string[]): string[] {
  return args.filter((arg, index) => !arg.startsWith("-J") && args[index - 1] !== "-J");
}

function failureOf(endpoint: Endpoint, said: string): Error {
  if (/Host key verification failed/.test(said)) return new KeyRefused();
  if (/Permission denied|authentication failures/.test(said)) return loginRefused(endpoint);
  return unreachable(endpoint, said.trim().split(/\r?\n/).join("; ") || "Connection closed");
}
