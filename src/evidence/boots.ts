import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";
import { fileNameOf } from "../formats/text.ts";
import type { Host } from "../model/plan.ts";
import type { Ssh } from "../model/ssh.ts";
import type { Boots } from "../model/step.ts";

const BOOTS_FILE = ".boots.json";
const ANSWER_SECONDS = 30;
const LAST_LINES = 300;
// A container shares its machine's boot id, so the start of its first process counts too.
const LOOK = `echo "$(cat /proc/sys/kernel/random/boot_id) $(sed 's/.*) //' /proc/1/stat | cut -d' ' -f20)"; cut -d' ' -f1 /proc/uptime`;

interface KnownBoot {
  id: string;
  /** A step has set out to end it. */
  isEnding?: boolean;
}

interface BootsSetup {
  ssh: Ssh;
  /** The run's folder. */
  dir: string;
  /** The step that a reboot counts toward: its folder, and how long ago it started. */
  step(): { dir: string; ageSeconds: number };
  onReboot(host: Host, isPlanned: boolean): void;
}

/** Notices reboots by the hosts' boot ids, and saves the end of the boot before one that was not planned. */
export class BootTracker implements Boots {
  readonly #setup: BootsSetup;
  readonly #file: string;
  readonly #known: Map<string, KnownBoot | null>;

  constructor(setup: BootsSetup) {
    this.#setup = setup;
    this.#file = join(setup.dir, BOOTS_FILE);
    this.#known = new Map(readJson<[string, KnownBoot | null][]>(this.#file) ?? []);
  }

  /** The host has answered, and its power has not been cut since. */
  knows({ name }: Host): boolean {
    return Boolean(this.#known.get(name));
  }

  async isUp(host: Host, signal: AbortSignal): Promise<boolean> {
    return !(await this.look(host, signal))?.isEnding;
  }

  async expectNew(host: Host, signal: AbortSignal): Promise<void> {
    const boot = await this.look(host, signal);
    if (boot) this.#keep(host, { ...boot, isEnding: true });
  }

  /** The step or the attempt that was to end these boots has failed, so nothing waits for new ones any more. */
  expectNone(hosts: Host[]): void {
    for (const host of hosts) {
      const boot = this.#known.get(host.name);
      if (boot?.isEnding) this.#keep(host, { id: boot.id });
    }
  }

  forget(host: Host): void {
    this.#keep(host, null);
  }

  /**
   * Gives nothing for a system without a boot id. With `byUptime`, a host that was never seen before has rebooted if it
   * is younger than the step.
   */
  async look(host: Host, signal: AbortSignal, { byUptime = false } = {}): Promise<KnownBoot | undefined> {
    const { ssh, step, onReboot } = this.#setup;
    const { stdout } = await ssh.exec(host, ["sh", "-c", LOOK], { signal, timeoutSeconds: ANSWER_SECONDS });
    const [id = "", uptime] = stdout.split("\n");
    if (!/^[\da-f-]{32,} /.test(id)) return undefined;
    const before = this.#known.get(host.name);
    if (before?.id === id) return before;
    this.#keep(host, { id });
    const isYoung = byUptime && before === undefined && Number.parseFloat(uptime ?? "") < step().ageSeconds;
    if (before || isYoung) {
      onReboot(host, before?.isEnding === true);
      if (!before?.isEnding) await this.#savePreviousBoot(host, before).catch(() => {});
    }
    return { id };
  }

  /** It takes no signal: the reboot is noticed only once, and the step may end just then. */
  async #savePreviousBoot(host: Host, before: KnownBoot | null | undefined): Promise<void> {
    const { ssh, step } = this.#setup;
    const dir = join(step().dir, "hosts", fileNameOf(host.name));
    const boot = before?.id.split(" ")[0]?.replaceAll("-", "") ?? "-1";
    const command = [
      "journalctl",
      "--no-pager",
      "--quiet",
      "--output=short-iso",
      `--boot=${boot}`,
      `--lines=${LAST_LINES}`,
    ];
    const options = { timeoutSeconds: ANSWER_SECONDS };
    const asRoot = await ssh.exec(host, command, { ...options, become: true });
    const { stdout } = asRoot.exitCode === 0 ? asRoot : await ssh.exec(host, command, options);
    mkdirSync(dir, { recursive: true });
    if (stdout) writeFileSync(join(dir, "previous-boot.log"), stdout, { mode: 0o600 });
    else writeFileSync(join(dir, "previous-boot.txt"), "The host's journal does not hold the boot before this one.\n");
  }

  #keep({ name }: Host, boot: KnownBoot | null): void {
    this.#known.set(name, boot);
    try {
      writeJson(this.#file, [...this.#known]);
    } catch {
      // On a full disk, only a later `resume` lacks it.
    }
  }
}
