// The host's command line is always the same small reader. The command, its variables and the sudo password follow on
// stdin, so they show in no process list or sudo log, and the login shell never parses them.
import type { Readable } from "node:stream";
import { quoteCommand } from "../formats/text.ts";
import type { RemoteOptions, RemoteResult } from "../model/ssh.ts";
import type { Channel } from "./connection.ts";

const KEPT_BYTES = 1024 * 1024;
const READY = "rerack-is-ready\n";
// It passes over the password where sudo did not ask for it.
const READER = 'while IFS= read -r line; do case $line in rerack=*) eval "$line"; exit;; esac; done';
// A further line on stdin ends the command. A lost connection does not: the command may be what restarts the network.
const WATCHDOG = "( (read -r line && trap '' TERM && kill -TERM 0 && sleep 2 && kill -KILL 0) <&3 >/dev/null 2>&1 & )";

const SUDO_MARK = "rerack-sudo-";

/** What became of the password. `wanted`: there was none to give. */
export type SudoAnswer = "unasked" | "wanted" | "accepted" | "refused";

export const COMMAND_LINE = `exec sh -c 'echo ${READY.trim()}; ${READER}'`;

/** Nothing was run, so it is safe to try again. */
export class NotStarted extends Error {
  readonly exitCode: number | undefined;

  constructor(said: string, exitCode?: number) {
    super(said);
    this.exitCode = exitCode;
  }
}

function scriptLine(script: string): string {
  // Line breaks occur only inside single quotes.
  return `rerack=$(printf '\\n.'); rerack=\${rerack%.}; ${script.replaceAll("\n", `'"$rerack"'`)}\n`;
}

function commandScript(command: string[], { env = {}, stdin }: RemoteOptions): string {
  const variables = Object.entries(env).filter(([name]) => /^[A-Za-z_]\w*$/.test(name));
  const feed =
    stdin === undefined ? `${WATCHDOG}; </dev/null` : `{ head -c ${Buffer.byteLength(stdin)} <&3; ${WATCHDOG}; } |`;
  return [
    "export PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/sbin",
    ...variables.map(([name, value]) => quoteCommand(["export", `${name}=${value}`])),
    "exec 3<&0",
    `set -- ${quoteCommand(command)}`,
    `${feed} "$@" 3<&-`,
  ].join("; ");
}

function becomeLines(password: string | undefined): string {
  const reader = `sh -c '${READER}'`;
  const say = (answer: SudoAnswer): string => `echo ${SUDO_MARK}${answer}`;
  const unasked = [
    `[ "$(id -u)" = 0 ] && ${say("unasked")} && exec ${reader}`,
    `sudo -n true 2>/dev/null && ${say("unasked")} && exec sudo -n ${reader}`,
  ].join("; ");
  if (password === undefined) return scriptLine(`${unasked}; ${say("wanted")}; exec sudo -n ${reader}`);
  // It is tried alone first: sudo would take the lines after a wrong password as more tries, and lock the account.
  const tried = `${quoteCommand(["printf", "%s\\n", password])} | sudo -k -S -p '' true`;
  const script = `${unasked}; ${tried} && ${say("accepted")} && exec sudo -k -S -p '' ${reader}; ${say("refused")}; false`;
  return `${scriptLine(script)}${password}\n`;
}

/** Runs a command on a channel opened with `COMMAND_LINE`. Gives undefined if its exit code never came. */
export async function runOnChannel(
  channel: Channel,
  command: string[],
  options: RemoteOptions & {
    signal: AbortSignal;
    becomePassword: string | undefined;
    onSudo(answer: SudoAnswer): void;
  },
): Promise<RemoteResult | undefined> {
  const { signal } = options;
  let greeting: Buffer | undefined = Buffer.alloc(0);
  let beforeSudo: Buffer | undefined = options.become ? Buffer.alloc(0) : undefined;
  const stop = (): void => {
    if (!greeting) channel.stdin.write("stop\n");
    channel.close();
  };
  const stdout = receiver(options.onStdout);
  const stderr = receiver(options.onStderr);
  const early = receiver(undefined);

  // What the login shell prints before the reader starts is not the command's output.
  function onStdout(chunk: Buffer): void | Promise<void> {
    if (!greeting) return beforeSudo ? readSudoAnswer(Buffer.concat([beforeSudo, chunk])) : stdout.take(chunk);
    greeting = Buffer.concat([greeting.subarray(-4096), chunk]);
    if (!greeting.includes(READY)) return;
    greeting = undefined;
    if (options.become) channel.stdin.write(becomeLines(options.becomePassword));
    channel.stdin.write(scriptLine(commandScript(command, options)));
    if (options.stdin !== undefined) channel.stdin.write(options.stdin);
  }

  function readSudoAnswer(said: Buffer): void | Promise<void> {
    const line = new RegExp(`${SUDO_MARK}(\\w+)\\n`).exec(said.toString("latin1"));
    beforeSudo = line ? undefined : said;
    if (!line) return;
    options.onSudo(line[1] as SudoAnswer);
    const rest = said.subarray(line.index + line[0].length);
    if (rest.length > 0) return stdout.take(rest);
  }

  signal.addEventListener("abort", stop);
  try {
    signal.throwIfAborted();
    const [exitCode] = await Promise.all([
      channel.exitCode,
      drain(channel.stdout, onStdout, signal),
      drain(channel.stderr, (chunk) => (greeting ? early : stderr).take(chunk), signal),
    ]);
    channel.close();
    if (greeting) throw new NotStarted(`${greeting}${early.text()}`.trim(), exitCode);
    return exitCode === undefined ? undefined : { exitCode, stdout: stdout.text(), stderr: stderr.text() };
  } catch (error) {
    stop();
    throw error;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

type Take = (chunk: Buffer) => void | Promise<void>;

function receiver(given: Take | undefined): { take: Take; text(): string } {
  const kept: Buffer[] = [];
  let bytes = 0;
  const keep = (chunk: Buffer): void => {
    if (bytes < KEPT_BYTES) kept.push(Buffer.from(chunk.subarray(0, KEPT_BYTES - bytes)));
    bytes += chunk.length;
  };
  return { take: given ?? keep, text: () => Buffer.concat(kept).toString() };
}

/** Throws only what `take` throws. */
async function drain(stream: Readable, take: Take, signal: AbortSignal): Promise<void> {
  const chunks = stream.iterator({ destroyOnReturn: false });
  for (;;) {
    const next = await chunks.next().catch(() => undefined);
    if (!next || next.done) return;
    if (!signal.aborted) await take(next.value);
  }
}
