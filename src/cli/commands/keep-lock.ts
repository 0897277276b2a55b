import { text } from "node:stream/consumers";
import { keepLock } from "../../store/locks/keeper.ts";
import { Locks } from "../../store/locks/locks.ts";
import { environment, rerackHome } from "../parse/environment.ts";

/** Not for users: a run starts it beside itself. */
export async function keepLockCommand(): Promise<number> {
  const locks = new Locks(rerackHome(), environment());
  await keepLock(locks, JSON.parse(await text(process.stdin)), async (run) =>
    (await import("../../workflows/work-on-hosts.ts")).workOnHosts(run, locks),
  );
  return 0;
}
