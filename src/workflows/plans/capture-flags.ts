import { resolve } from "node:path";
import { definedOnly } from "../../model/defined-only.ts";
import { type Host, type Plan, ROLES } from "../../model/plan.ts";
import { UsageError } from "../../model/usage-error.ts";
import type { CaptureOptions } from "../options.ts";

const HOST =
  /^(?:([^=\s]+)=)?(?:([^-@\s][^@\s]*)@)?(?:\[([\da-f:.]+)\]|([\da-f]*:[\da-f]*:[\da-f:.]*)$|(\w[\w.-]*))(?::(\d{1,5}))?$/i;

/** Adds what `--host` and its neighbours say to a plan. */
export function withCaptureFlags(plan: Plan, options: CaptureOptions): Plan {
  const flagged = definedOnly({
    user: options.sshUser,
    key: options.sshKey && resolve(plan.dir, options.sshKey),
  });
  const ssh = { ...plan.ssh, ...flagged };
  const added = (options.host ?? []).map(parseHost).map((host) => ({ ...host, ssh: { ...ssh, ...host.ssh } }));
  const own = plan.hosts.filter(({ name }) => !added.some((host) => host.name === name));
  return {
    ...plan,
    ssh,
    hosts: [...own.map((host) => ({ ...host, ssh: { ...host.ssh, ...flagged } })), ...added],
    collect: {
      ...plan.collect,
      gatherBootstrap: options.gatherBootstrap ?? plan.collect.gatherBootstrap,
      mustGather: options.mustGather ?? plan.collect.mustGather,
    },
  };
}

/** A name that starts with a role, such as `master-0`, gives the host that role. */
export function parseHost(text: string): Host {
  const [, name, user, bracketed, bare, plain, port] = HOST.exec(text) ?? [];
  const address = bracketed ?? bare ?? plain;
  if (address === undefined || Number(port) > 65_535) {
    throw new UsageError(
      "--host takes [NAME=][USER@]ADDRESS[:PORT], such as bootstrap=core@10.1.0.9 or [fd00::9]:2222.",
    );
  }
  return {
    name: name ?? (port ? `${address}:${port}` : address),
    role: ROLES.find((role) => (name ?? address).startsWith(role)),
    address,
    ssh: definedOnly({ user, port: port ? Number(port) : undefined }),
    disks: [],
  };
}
