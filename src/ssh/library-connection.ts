import { readFileSync } from "node:fs";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import type { AnyAuthMethod, Client, ClientChannel, ServerHostKeyAlgorithm } from "ssh2";
import { codeOf, messageOf } from "../model/errors.ts";
import type { SshError } from "../model/ssh.ts";
import { type Channel, type Connection, KEEPALIVE_SECONDS, KEEPALIVES_MISSED } from "./connection.ts";
import type { Endpoint } from "./endpoint.ts";
import { loginRefused, unreachable } from "./failures.ts";
import type { Trust } from "./host-keys.ts";

const KEY_ALGORITHMS: ServerHostKeyAlgorithm[] = [
  "ssh-ed25519",
  "ecdsa-sha2-nistp256",
  "ecdsa-sha2-nistp384",
  "ecdsa-sha2-nistp521",
  "rsa-sha2-512",
  "rsa-sha2-256",
  "ssh-rsa",
];

export interface LibraryConnection extends Connection {
  tunnel(to: Endpoint): Promise<Duplex>;
  /** The login shell, on a terminal. */
  shell(): Promise<Channel>;
}

/** The server and ssh2 have no algorithm in common. */
export class NoCommonAlgorithm extends Error {}

export async function connectByLibrary(
  endpoint: Endpoint,
  trust: Trust,
  jump: LibraryConnection | undefined,
  signal: AbortSignal,
): Promise<LibraryConnection> {
  const { default: ssh2 } = await import("ssh2");
  const socket = jump
    ? await jump.tunnel(endpoint)
    : connect({ host: endpoint.hostname, port: endpoint.port, noDelay: true });
  const client = new ssh2.Client();
  let isOpen = true;
  const close = (): void => {
    if (!isOpen) return;
    isOpen = false;
    client.end();
    // A frozen host would never answer the goodbye.
    if (jump) socket.emit("close");
    socket.destroy();
  };
  client.on("close", close);

  await new Promise<void>((resolve, reject) => {
    let refusal: SshError | undefined;
    const logins = takeTurns(
      endpoint,
      loginMethods(endpoint, (key) => !(ssh2.utils.parseKey(key) instanceof Error)),
    );
    const fail = (error: Error & { level?: string }): void => {
      if (refusal) reject(refusal);
      else if (error.level === "client-authentication" || /authentication failures/i.test(error.message))
        reject(loginRefused(endpoint));
      else if (/no matching/i.test(error.message)) reject(new NoCommonAlgorithm(error.message));
      else reject(unreachable(endpoint, `${codeOf(error) ?? ""} ${error.message}`.trim()));
    };
    // ssh2 reports a dead agent as an error, and then goes on to the next method.
    client.on("error", (error) => {
      if (error.level === "agent") return;
      if (/authentication failures/i.test(error.message)) logins.settle(false);
      fail(error);
      close();
    });
    client
      .on("close", () => fail(new Error("Connection closed")))
      .on("ready", () => {
        logins.settle(true);
        resolve();
      });
    signal.addEventListener("abort", close);
    if (signal.aborted) {
      close();
      return reject(signal.reason);
    }
    client.connect({
      sock: socket,
      username: endpoint.user,
      authHandler: (offered, isPartial, next) =>
        (next as (method: AnyAuthMethod | false) => void)(logins.next(offered, isPartial)),
      algorithms: { serverHostKey: trustedFirst(trust.keys) },
      readyTimeout: 0,
      keepaliveInterval: KEEPALIVE_SECONDS * 1000,
      keepaliveCountMax: KEEPALIVES_MISSED,
      hostVerifier(blob: Buffer): boolean {
        const key = `${blob.toString("latin1", 4, 4 + blob.readUInt32BE(0))} ${blob.toString("base64")}`;
        refusal = trust.refusal(key);
        if (!refusal) client.once("handshake", () => trust.accept(key));
        return !refusal;
      },
    });
  });
  return {
    open: (commandLine) => open(client, commandLine),
    tunnel: (to) => tunnel(client, to),
    shell: () =>
      new Promise((resolve, reject) => {
        client.shell((error, stream) => (error ? reject(error) : resolve(channelOf(stream))));
      }),
    isOpen: () => isOpen,
    close,
  };
}

/** A host has a key of each type, and only one of them may be known. */
function trustedFirst(keys: string[]): ServerHostKeyAlgorithm[] {
  const rank = (algorithm: string): number => {
    const index = keys.findIndex((key) => key.startsWith(algorithm.replace(/^rsa-.*/, "ssh-rsa")));
    return index === -1 ? keys.length : index;
  };
  return KEY_ALGORITHMS.toSorted((a, b) => rank(a) - rank(b));
}

/** Sends the password by one method only, which the server offers, and tells the endpoint what became of it. */
function takeTurns(
  endpoint: Endpoint,
  methods: AnyAuthMethod[],
): {
  next(offered: string[] | null, isPartial: boolean | null): AnyAuthMethod | false;
  settle(accepted: boolean): void;
} {
  const isPassword = ({ type }: AnyAuthMethod): boolean => type === "password" || type === "keyboard-interactive";
  // Only a first try makes the server list its methods.
  let left: AnyAuthMethod[] = methods.some(isPassword)
    ? [{ type: "none", username: endpoint.user }, ...methods]
    : methods;
  let isSent = false;
  function settle(accepted: boolean): void {
    if (!isSent) return;
    isSent = false;
    left = left.filter((method) => !isPassword(method));
    endpoint.onPassword?.(accepted);
  }
  return {
    settle,
    next(offered, isPartial) {
      settle(isPartial === true);
      const method = left.find((one) => !isPassword(one) || offered?.includes(one.type));
      left = left.filter((one) => one !== method);
      isSent = method?.type === "password";
      if (method?.type !== "keyboard-interactive") return method ?? false;
      return {
        ...method,
        prompt(name, instructions, language, prompts, finish) {
          isSent ||= prompts.length > 0;
          method.prompt(name, instructions, language, prompts, finish);
        },
      };
    },
  };
}

function loginMethods(endpoint: Endpoint, canParse: (key: Buffer) => boolean): AnyAuthMethod[] {
  const { user: username, password, agent } = endpoint;
  const files = endpoint.keyFiles.flatMap((file): AnyAuthMethod[] => {
    try {
      const key = readFileSync(file);
      return canParse(key) ? [{ type: "publickey", username, key }] : [];
    } catch {
      return [];
    }
  });
  const keys: AnyAuthMethod[] = agent ? [...files, { type: "agent", username, agent }] : files;
  if (password === undefined) return keys.length > 0 ? keys : [{ type: "none", username }];
  const passwords: AnyAuthMethod[] = [
    { type: "password", username, password },
    {
      type: "keyboard-interactive",
      username,
      prompt: (_name, _instructions, _language, prompts, finish) => finish(prompts.map(() => password)),
    },
  ];
  // Servers allow only a few tries, which unrelated keys must not use up.
  return endpoint.prefersKey ? [...keys.slice(0, 1), ...passwords, ...keys.slice(1)] : [...passwords, ...keys];
}

function open(client: Client, commandLine: string): Promise<Channel> {
  return new Promise((resolve, reject) => {
    client.exec(commandLine, (error, stream) => (error ? reject(error) : resolve(channelOf(stream))));
  });
}

function channelOf(stream: ClientChannel): Channel {
  stream.on("error", () => {});
  return {
    stdin: stream,
    stdout: stream,
    stderr: stream.stderr,
    exitCode: new Promise((resolve) => {
      stream.once("exit", (code: number | null) => resolve(code ?? undefined));
      stream.once("close", () => resolve(undefined));
    }),
    close: () => stream.close(),
  };
}

function tunnel(client: Client, to: Endpoint): Promise<Duplex> {
  return new Promise<Duplex>((resolve, reject) => {
    client.forwardOut("127.0.0.1", 0, to.hostname, to.port, (error, stream) =>
      error ? reject(error) : resolve(stream),
    );
  }).catch((error) => {
    throw unreachable(to, messageOf(error));
  });
}
