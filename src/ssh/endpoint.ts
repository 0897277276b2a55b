// Works out how the ssh program would reach a host, by asking it (`ssh -G`): only it reads every ssh config rightly.
import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { SshSettings } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import { findProgram } from "../process/find-program.ts";
import { runProgram } from "../process/run-program.ts";

const CONNECT_SECONDS = 20;
const MOST_JUMPS = 8;
const DEFAULT_KEYS = ["id_rsa", "id_ecdsa", "id_ed25519"];
// ssh2 cannot do what these ask for.
const PROGRAM_ONLY = ["proxycommand", "certificatefile", "bindaddress", "bindinterface", "identityagent"];
const FOLLOWED_OPTION =
  /^(?:-[CqTt46]+|-[oJilpF]|-[JilpF].+|(?!-)[^=\s]+|(?:-o)?(?:Control\w+|StrictHostKeyChecking|UserKnownHostsFile|ProxyJump|User|Port|Identit\w+|ConnectTimeout|ServerAlive\w+|LogLevel|BatchMode)[= ].*)$/i;

export interface Endpoint {
  hostname: string;
  port: number;
  user: string;
  password: string | undefined;
  /** Called when the server has answered the password. */
  onPassword?(accepted: boolean): void;
  /** The settings name a key, so it is tried before the password. */
  prefersKey: boolean;
  keyFiles: string[];
  agent: string | undefined;
  /** The name that known_hosts files give it. */
  knownAs: string;
  knownHostsFiles: string[];
  refusesUnknownKeys: boolean;
  connectSeconds: number;
  jump: Endpoint | undefined;
  needsProgram: boolean;
  /** The ssh program, where there is one, and its arguments for this host. */
  program: { path: string; args: string[] } | undefined;
}

type Config = Map<string, string[]>;

function account(): { username: string; homedir: string } {
  try {
    return userInfo();
  } catch {
    // A container may run under an id that has no account.
    return { username: "root", homedir: "/" };
  }
}

export async function resolveEndpoint(
  target: string,
  settings: SshSettings,
  env: Record<string, string>,
  depth = 0,
): Promise<Endpoint> {
  const destination = target.replace(/^\[(.*)\]$/, "$1");
  if (!/^[\w:%][\w.:%@+-]*$/.test(destination) || depth > MOST_JUMPS) {
    const problem = depth > MOST_JUMPS ? "the jump hosts form a loop" : `"${target}" is no host name or address`;
    throw new SshError("unreachable", problem, "Correct the host's address, or its jump host.");
  }
  const home = env.HOME ?? account().homedir;
  const path = findProgram("ssh", { cwd: "/", path: env.PATH ?? "/usr/bin:/bin" });
  const args = [...configArguments(settings, home), "--", destination];
  const config: Config = path ? await askProgram([path, "-G", ...args], env) : new Map();
  const one = (name: string): string | undefined => config.get(name)?.[0];

  const hostname = one("hostname") ?? destination;
  const port = Number(one("port") ?? settings.port ?? 22);
  const user = one("user") ?? settings.user ?? account().username;
  const tokens: Record<string, string> = { d: home, h: hostname, r: user, u: account().username, "%": "%" };
  const expand = (file: string): string =>
    file
      .replace(/%(.)/g, (token, letter: string) => tokens[letter] ?? token)
      .replace(/^~(?=\/)/, () => home)
      .replace(`${account().homedir}/.ssh/known_hosts`, () => `${home}/.ssh/known_hosts`);
  const listed = (name: string): string[] | undefined => one(name)?.split(" ").map(expand);
  const identities = config.get("identityfile") ?? DEFAULT_KEYS.map((name) => `~/.ssh/${name}`);
  const keyFiles = [...new Set([...(settings.key ? [settings.key] : []), ...identities.map(expand)])].filter(
    existsSync,
  );
  const jumps = settings.jump ?? one("proxyjump");
  const jump = jumps && jumps !== "none" ? await resolveJump(jumps, settings, env, depth) : undefined;
  const hasOwnOptions = !(settings.options ?? []).every((option) => FOLLOWED_OPTION.test(option));

  return {
    hostname,
    port,
    user,
    password: settings.password,
    prefersKey: settings.key !== undefined,
    keyFiles,
    agent: one("identitiesonly") === "yes" ? undefined : env.SSH_AUTH_SOCK,
    knownAs: (one("hostkeyalias") ?? (port === 22 ? hostname : `[${hostname}]:${port}`)).toLowerCase(),
    knownHostsFiles: [
      ...(settings.knownHosts ? [settings.knownHosts] : (listed("userknownhostsfile") ?? [`${home}/.ssh/known_hosts`])),
      ...(listed("globalknownhostsfile") ?? []),
    ],
    refusesUnknownKeys: one("stricthostkeychecking") === "true",
    connectSeconds: Number(one("connecttimeout")) || CONNECT_SECONDS,
    jump,
    needsProgram: hasOwnOptions || PROGRAM_ONLY.some((name) => config.has(name)) || (jump?.needsProgram ?? false),
    program: path ? { path, args: [...keyFiles.flatMap((file) => ["-i", file]), ...args] } : undefined,
  };
}

/** The first value given for an option wins, so the host's own settings come first. */
function configArguments({ user, port, key, options = [] }: SshSettings, home: string): string[] {
  // ssh finds its config through the account's home folder, not through HOME.
  const config = join(home, ".ssh/config");
  return [
    ...(home === account().homedir ? [] : ["-F", existsSync(config) ? config : "/dev/null"]),
    ...(user ? ["-l", user] : []),
    ...(port ? ["-p", String(port)] : []),
    ...(key && existsSync(key) ? ["-i", key] : []),
    ...options.filter((option) => !/^-[tqv]+$/.test(option)),
  ];
}

async function askProgram(command: string[], env: Record<string, string>): Promise<Config> {
  const { exitCode, stdout, stderr } = await runProgram(command, { env, timeoutSeconds: CONNECT_SECONDS });
  if (exitCode !== 0) {
    const said = stderr.trim().split(/\r?\n/)[0];
    throw new SshError("login", `ssh refuses its settings: ${said}`, "Correct the ssh config or the host's options.");
  }
  const config: Config = new Map();
  for (const [, name = "", value = ""] of stdout.matchAll(/^(\S+) (.*)$/gm)) {
    config.set(name, [...(config.get(name) ?? []), value]);
  }
  return config;
}

/** The last host of a chain, reached through the others. */
function resolveJump(chain: string, of: SshSettings, env: Record<string, string>, depth: number): Promise<Endpoint> {
  const hops = chain.split(",").map((hop) => hop.trim().replace(/^ssh:\/\//, ""));
  const last = hops.pop() ?? "";
  const [, user, host = last, port] = /^(?:(.+)@)?(\[.+\]|[^:]+)(?::(\d+))?$/.exec(last) ?? [];
  const configAt = of.options?.indexOf("-F") ?? -1;
  const settings: SshSettings = {
    user,
    port: port ? Number(port) : undefined,
    key: of.key,
    knownHosts: of.knownHosts,
    jump: hops.length > 0 ? hops.join(",") : undefined,
    options: configAt === -1 ? [] : of.options?.slice(configAt, configAt + 2),
  };
  return resolveEndpoint(host, settings, env, depth + 1);
}

/** The same address behind two jump hosts is two machines. */
export function routeOf({ jump, knownAs }: Endpoint): string {
  return jump ? `${knownAs} via ${routeOf(jump)}` : knownAs;
}
