import { readFileSync } from "node:fs";
import { join } from "node:path";
import { appendCommonFile } from "../files/sharing.ts";
import { decodeText } from "../formats/decode.ts";
import { quoteCommand } from "../formats/text.ts";
import type { Host } from "../model/plan.ts";
import { type HostKeyChange, SshError } from "../model/ssh.ts";
import { type Endpoint, routeOf } from "./endpoint.ts";
import { fingerprintOf, type KnownKeys, knownKeysOf } from "./known-hosts.ts";

/** The verdict on one endpoint's key, prepared before the handshake: ssh2 needs it at once. */
export interface Trust extends KnownKeys {
  mayChange: boolean;
  /** The reason to refuse a key. Without one given, the key is known only to differ from the trusted ones. */
  refusal(key?: string): SshError | undefined;
  accept(key: string): void;
}

function read(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch {
    return "";
  }
}

function reinstallEntry({ address, name, ssh }: Host): string {
  return `reinstalled ${address ?? name}:${ssh.port ?? 22}${ssh.jump ? ` via ${ssh.jump}` : ""}`;
}

/** rerack's own file holds lines of `NAME<tab>VALUE`, of which the last counts. Runs share it by only appending. */
export class HostKeys {
  readonly #file: string;
  readonly #onChange: ((change: HostKeyChange) => void) | undefined;
  readonly #reinstalling = new Set<string>();
  readonly #unsaved = new Map<string, string>();

  constructor(home: string, onChange?: (change: HostKeyChange) => void) {
    this.#file = join(home, "host-keys");
    this.#onChange = onChange;
  }

  /** The host may boot once more after this run's last connection, so the next run's first one may see a new key too. */
  expectNewKey(host: Host): void {
    this.#reinstalling.add(reinstallEntry(host));
    this.#save(reinstallEntry(host), "yes");
  }

  /** A jump host has no `host`, and its key may never change. */
  trustFor(endpoint: Endpoint, host?: Host): Trust {
    const users = knownKeysOf(endpoint.knownHostsFiles.map(read).join("\n"), endpoint.knownAs);
    const route = routeOf(endpoint);
    const own = this.#saved(route);
    const keys = own ? [own, ...users.keys] : users.keys;
    const entry = host && reinstallEntry(host);
    const mayChange = (): boolean => !!entry && (this.#reinstalling.has(entry) || this.#saved(entry) === "yes");
    const name = host?.name ?? `the jump host ${endpoint.hostname}`;
    const trustFix = `log in once with ssh, so that the key is in ${endpoint.knownHostsFiles[0]}`;
    return {
      ...users,
      keys,
      mayChange: mayChange(),
      refusal: (key) => {
        if (key && users.revoked.includes(key)) {
          return new SshError("host-key", `the host key of ${name} is revoked`, "Give the host a new key.");
        }
        // Another connection may have accepted it meanwhile.
        if ((key && (keys.includes(key) || key === this.#saved(route))) || mayChange()) return undefined;
        if (keys[0]) {
          const now = key ? ` to ${fingerprintOf(key)}` : "";
          const forget = [
            ...(own
              ? [quoteCommand(["sed", "-i", `\\|^${route.replace(/[[\].*\\|]/g, "\\$&")}\\s|d`, this.#file])]
              : []),
            ...endpoint.knownHostsFiles
              .filter((file) => knownKeysOf(read(file), endpoint.knownAs).keys.length > 0)
              .map((file) => quoteCommand(["ssh-keygen", "-f", file, "-R", endpoint.knownAs])),
          ];
          return new SshError(
            "host-key",
            `the host key of ${name} has changed from ${fingerprintOf(keys[0])}${now}`,
            `If a step reinstalls this host, give it "reinstalls", or pass --reinstalls to a wrapped call. If you know the new key to be right, forget the old one: ${forget.join(" && ")}`,
          );
        }
        if (!endpoint.refusesUnknownKeys) return undefined;
        const message = `the host key of ${name} is not known, and StrictHostKeyChecking is on`;
        return new SshError("host-key", message, `Check the key and ${trustFix}.`);
      },
      accept: (key) => {
        const last = this.#saved(route);
        const previous = last ?? (users.keys.includes(key) ? key : users.keys[0]);
        const isChange = previous !== undefined && previous !== key && mayChange();
        if (last || !users.keys.includes(key)) this.#save(route, key);
        if (entry && !this.#reinstalling.has(entry) && this.#saved(entry)) this.#save(entry, "no");
        if (isChange) this.#onChange?.({ host: name, from: fingerprintOf(previous), to: fingerprintOf(key) });
      },
    };
  }

  #saved(name: string): string | undefined {
    const lines = read(this.#file).split("\n");
    return this.#unsaved.get(name) ?? lines.findLast((line) => line.startsWith(`${name}\t`))?.split("\t")[1];
  }

  #save(name: string, value: string): void {
    if (this.#saved(name) === value) return;
    try {
      appendCommonFile(this.#file, `${name}\t${value}\n`);
      this.#unsaved.delete(name);
    } catch {
      // On a full disk the key still holds for this run.
      this.#unsaved.set(name, value);
    }
  }
}
