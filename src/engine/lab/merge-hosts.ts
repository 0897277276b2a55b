import { definedOnly } from "../../model/defined-only.ts";
import type { Host, Plan } from "../../model/plan.ts";

/** Fills in the plan's hosts from those that products found, and lists the further ones after them. */
export function mergeHosts(plan: Plan, found: Host[]): Pick<Plan, "hosts" | "leftOut"> & { known: Host[] } {
  let own = [...plan.hosts, ...(plan.leftOut ?? [])];
  let others: Host[] = [];
  for (const host of found) {
    const isSame = sameAs(host, [...own, ...others]);
    if (![...own, ...others].some(isSame)) {
      // An inventory knows its own hosts' logins better than the plan's default does; a flag knows better still.
      const [weak, strong] = plan.wrapped ? [host.ssh, plan.ssh] : [plan.ssh, host.ssh];
      others.push({ ...host, ssh: { ...weak, ...definedOnly(strong) } });
      continue;
    }
    own = own.map((known) => (isSame(known) ? fillIn(known, host) : known));
    others = others.map((known) => (isSame(known) ? fillIn(known, host) : known));
  }
  const hosts = own.slice(0, plan.hosts.length);
  return { hosts, leftOut: plan.leftOut && own.slice(hosts.length), known: [...hosts, ...others] };
}

/** By name where one fits. Else by address, but only where that names a single host. */
function sameAs(host: Host, candidates: Host[]): (other: Host) => boolean {
  if (candidates.some(({ name }) => name === host.name)) return ({ name }) => name === host.name;
  const endpoint = ({ address, name, ssh }: Host): string => `${address ?? name} ${ssh.port ?? 22}`;
  const matches = host.local ? [] : candidates.filter((other) => endpoint(other) === endpoint(host));
  return ({ name }) => matches.length === 1 && matches[0]?.name === name;
}

function fillIn(host: Host, found: Host): Host {
  const { bmc } = host;
  // A login is for one BMC: it is never sent to another address.
  const isSameBmc = found.bmc && (!bmc?.address || bmc.address === found.bmc.address);
  return {
    ...host,
    role: host.role ?? found.role,
    address: host.address ?? found.address,
    macs: host.macs ?? found.macs,
    local: host.local ?? (host.address === undefined ? found.local : undefined),
    ssh: { ...found.ssh, ...definedOnly(host.ssh) },
    bmc: found.bmc && isSameBmc ? { ...found.bmc, ...definedOnly(bmc ?? {}), address: found.bmc.address } : bmc,
  };
}
