import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { appendCommonFile } from "../files/sharing.ts";
import { fileNameOf } from "../formats/text.ts";
import type { Host } from "../model/plan.ts";

/** It is left in the memory of such a system, so it is gone with the next boot. */
export const WIPED_MARK = "/dev/shm/rerack-wiped";

/** The hosts whose running system has been wiped, and that have not been booted since. Later runs know them too. */
export class WipedHosts {
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  has(host: Host): boolean {
    return existsSync(this.#fileOf(host));
  }

  set(host: Host, isWiped: boolean): void {
    const file = this.#fileOf(host);
    try {
      if (isWiped) appendCommonFile(file, "");
      else rmSync(file, { force: true });
    } catch {
      // It only saves time.
    }
  }

  #fileOf({ name, address = name, ssh }: Host): string {
    return join(this.#home, "wiped", fileNameOf(`${address}:${ssh.port ?? 22}`));
  }
}
