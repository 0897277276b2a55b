import { hostAndPort } from "../../http/urls.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import type { Release } from "../../model/step.ts";
import { HardwareError } from "../failure.ts";
import { certificateFor } from "./certificate.ts";
import type { FileServer } from "./file-server.ts";
import { isLoopback, ownAddresses } from "./own-address.ts";

interface SharedServer {
  starting: Promise<FileServer>;
  users: number;
}

/** Of the whole process, as its ports are: a loop's next run may ask for one on which an earlier ISO is still served. */
const servers = new Map<string, SharedServer>();

/** Steps that ask for the same address and port share one server, which closes when the last has released it. */
export async function useServer(
  address: string,
  port: number,
  lab: Lab,
): Promise<{ server: FileServer; release: Release }> {
  // An address that is not this machine's own is a name for it, or is forwarded to it.
  const bound = isLoopback(address) || ownAddresses().includes(address) ? address : undefined;
  const shared = servers.get(`${bound} ${port}`) ?? {
    starting: import("./file-server.ts").then(({ startFileServer }) =>
      startFileServer(bound, port, () => certificateFor(address, lab)),
    ),
    users: 0,
  };
  servers.set(`${bound} ${port}`, shared);
  shared.users += 1;
  const server = await shared.starting.catch((error: unknown) => {
    forget(shared);
    const message = `cannot serve on ${hostAndPort(address, port)} (${codeOf(error) ?? messageOf(error)})`;
    throw new HardwareError("cannot-serve", message, "Free the port, or give the step another `port` or `address`.");
  });
  servers.set(`${bound} ${server.port}`, shared);
  async function release(): Promise<void> {
    shared.users -= 1;
    if (shared.users > 0) return;
    forget(shared);
    await server.close();
  }
  return { server, release };
}

function forget(shared: SharedServer): void {
  for (const [key, one] of servers) if (one === shared) servers.delete(key);
}
