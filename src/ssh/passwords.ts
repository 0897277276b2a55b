import type { Host } from "../model/plan.ts";
import { type PasswordKind, type Passwords, SshError } from "../model/ssh.ts";

/** One login's, or one sudo's, leave to send a password. */
export interface Turn {
  /** Undefined where it must not be sent. */
  password: string | undefined;
  /** Why not. */
  barred?: "refused" | "held-back";
  /** Must be called. Without a verdict, the password was not asked for. */
  end(accepted?: boolean): void;
}

export class PasswordRecord implements Passwords {
  readonly #verdicts = new Map<string, { host: string; accepted: boolean }>();
  readonly #trying = new Map<string, Promise<void>>();
  #isHoldingBack = false;

  holdBack(isOn: boolean): void {
    this.#isHoldingBack = isOn;
  }

  note(host: Host, kind: PasswordKind, accepted: boolean): void {
    const id = idOf(host, kind);
    // A refusal stands: the other program may have got in by a key.
    if (this.#verdicts.get(id)?.accepted !== false) this.#verdicts.set(id, { host: host.name, accepted });
  }

  /** A new OS has new accounts. */
  forget(name: string): void {
    for (const [id, { host }] of this.#verdicts) if (host === name) this.#verdicts.delete(id);
  }

  isRefused(host: Host, kind: PasswordKind): boolean {
    // sudo asks for the login's password, but may be set to want another.
    const ids = [idOf(host, kind), idOf(host, "ssh", passwordOf(host, kind))];
    return ids.map((id) => this.#verdicts.get(id)).find(Boolean)?.accepted === false;
  }

  /** Until a password is known to be right, those who would send it take turns. */
  async turn(host: Host, kind: PasswordKind): Promise<Turn> {
    const password = passwordOf(host, kind);
    if (password === undefined) return { password, end() {} };
    const id = idOf(host, kind);
    while (this.#trying.has(id)) await this.#trying.get(id);
    if (this.isRefused(host, kind)) return { password: undefined, barred: "refused", end() {} };
    const isProven = this.#verdicts.has(id);
    if (!isProven && this.#isHoldingBack) return { password: undefined, barred: "held-back", end() {} };
    let release: (() => void) | undefined;
    if (!isProven)
      this.#trying.set(
        id,
        new Promise((resolve) => {
          release = resolve;
        }),
      );
    return {
      password,
      end: (accepted) => {
        if (accepted !== undefined) this.note(host, kind, accepted);
        if (release) this.#trying.delete(id);
        release?.();
        release = undefined;
      },
    };
  }
}

export function heldBack({ name }: Host): SshError {
  return new SshError("held-back", `the password of ${name} is left for the wrapped tool to try first`, "");
}

function passwordOf({ ssh }: Host, kind: PasswordKind): string | undefined {
  return kind === "ssh" ? ssh.password : (ssh.becomePassword ?? ssh.password);
}

function idOf(host: Host, kind: PasswordKind, password = passwordOf(host, kind)): string {
  const { local, address, name, ssh } = host;
  return JSON.stringify([kind, local || (address ?? name), ssh.port ?? 22, ssh.jump, ssh.user, password]);
}
