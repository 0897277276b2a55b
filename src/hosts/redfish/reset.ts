import { confirm, RESET_BY_HAND } from "../bmc/confirm.ts";
import { HardwareError } from "../failure.ts";
import { Client } from "./client.ts";
import { managerLinks } from "./discover.ts";
import { actionAt, linkAt, listAt, textAt } from "./json.ts";
import { expectOk, isOk, type Reply } from "./reply.ts";
import { type RedfishTarget, SERVICE_ROOT, Session } from "./session.ts";
import { NoAnswer } from "./transport.ts";

const RESET = "#Manager.Reset";
/** Best first. No other type is sent, as it might reset the BMC's settings. */
const RESET_TYPES = ["GracefulRestart", "ForceRestart"];

/** Returns once the BMC has gone. */
export async function resetRedfish(target: RedfishTarget): Promise<void> {
  const session = new Session(target);
  await session.logIn();
  try {
    const path = await managerPath(new Client(session, target.patience), target.address.systemPath);
    const manager = expectOk(`read ${path}`, await session.send({ method: "GET", path })).body;
    await sendReset(session, manager);
    const stillWrong = async (): Promise<string | undefined> => {
      // A BMC that was quick about it has at least forgotten the session.
      const reply = await session.peek(path);
      return reply && isOk(reply) && !hasRestarted(manager, reply.body) ? "it still answers" : undefined;
    };
    await confirm("reset", target.patience, stillWrong, RESET_BY_HAND);
  } finally {
    await session.logOut();
  }
}

/** A stuck BMC may show no system. Its only manager is then the one. */
async function managerPath(client: Client, systemPath: string | undefined): Promise<string> {
  const root = await client.readOptional(SERVICE_ROOT);
  const all = await client.members(linkAt(root, "Managers"));
  const system =
    all.length === 1 ? undefined : await client.readOptional(systemPath ?? (await onlyMember(client, root)));
  const [path] = await managerLinks(client, root, system);
  if (path) return path;
  throw new HardwareError("bmc-unsupported", "the BMC does not show which manager is the host's", RESET_BY_HAND);
}

async function onlyMember(client: Client, root: unknown): Promise<string | undefined> {
  const systems = await client.members(linkAt(root, "Systems"));
  return systems.length === 1 ? systems[0] : undefined;
}

/** Any task is left alone, as it does not outlive the restart. */
async function sendReset(session: Session, manager: unknown): Promise<void> {
  const path = actionAt(manager, RESET);
  const allowed = listAt(manager, "Actions", RESET, "ResetType@Redfish.AllowableValues");
  const types = RESET_TYPES.filter((type) => allowed.length === 0 || allowed.includes(type));
  let reply: Reply | undefined;
  try {
    for (const ResetType of types)
      if (path && (!reply || reply.status === 400))
        reply = await session.send({ method: "POST", path, body: { ResetType } });
  } catch (error) {
    // It may go before it answers.
    if (error instanceof NoAnswer && error.wasSent) return;
    throw error;
  }
  if (!reply) throw new HardwareError("bmc-unsupported", "the BMC offers no way to reset it", RESET_BY_HAND);
  expectOk("reset", reply);
}

/** The time is worked out from the uptime on some BMCs, so it wavers. */
function hasRestarted(before: unknown, now: unknown): boolean {
  const [earlier = 0, later = 0] = [before, now].map((manager) => Date.parse(textAt(manager, "LastResetTime") ?? ""));
  return later - earlier > 10_000;
}
