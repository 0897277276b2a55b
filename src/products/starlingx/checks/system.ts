import { parseAddress } from "../../../checks/addresses.ts";
import { fail, orPass, skip, warn } from "../../../checks/verdicts.ts";
import { didYouMean } from "../../../formats/suggest.ts";
import type { Verdict } from "../../../model/check.ts";
import { isOpaque, type Overrides } from "../overrides.ts";
import { bootstrapCheck } from "./bootstrap-check.ts";

const MODES = ["simplex", "duplex", "duplex-direct"];
const CLOUD_ROLES = ["none", "systemcontroller", "subcloud"];
const MOST_DNS_SERVERS = 3;

export const systemCheck = bootstrapCheck(
  {
    id: "starlingx-system",
    summary: "The system mode, the distributed cloud role and the DNS servers are valid",
    stage: "input",
  },
  ({ overrides }) => {
    const faults = [...judgeMode(overrides), ...judgeDnsServers(overrides)];
    if (faults.length === 0 && isOpaque(overrides.get("system_mode")))
      return [skip("system_mode cannot be read here.")];
    return orPass(faults, "The system mode and the DNS servers are valid.");
  },
);

function judgeMode(overrides: Overrides): Verdict[] {
  const mode = overrides.text("system_mode")?.toLowerCase();
  const role = overrides.text("distributed_cloud_role");
  const oneOf = (name: string, value: string | undefined, known: string[]): Verdict[] =>
    value === undefined || known.includes(value)
      ? []
      : [
          fail(
            `${name} cannot be "${value}".${didYouMean(value, known)}`,
            `Use one of ${known.join(", ")}.`,
            overrides.placeOf(name),
          ),
        ];
  const faults = [...oneOf("system_mode", mode, MODES), ...oneOf("distributed_cloud_role", role, CLOUD_ROLES)];
  if (mode !== "simplex" || role !== "systemcontroller") return faults;
  // On a Standard system the playbook makes the mode duplex by itself.
  return [
    warn(
      "A simplex All-in-one system cannot be a system controller.",
      "Set system_mode to duplex.",
      overrides.placeOf("distributed_cloud_role"),
    ),
  ];
}

function judgeDnsServers(overrides: Overrides): Verdict[] {
  const name = "dns_servers";
  const servers = overrides.get(name);
  if (servers === undefined || isOpaque(servers)) return [];
  const fix = `List one to ${MOST_DNS_SERVERS} IP addresses.`;
  if (!Array.isArray(servers)) return [fail(`${name} is not a list.`, fix, overrides.placeOf(name))];
  if (servers.length === 0 || servers.length > MOST_DNS_SERVERS) {
    return [fail(`${name} has ${servers.length} entries.`, fix, overrides.placeOf(name))];
  }
  return servers.flatMap((server, index) =>
    isOpaque(server) || parseAddress(overrides.text(name, index))
      ? []
      : [fail(`Entry ${index + 1} of ${name} is no IP address.`, fix, overrides.placeOf(name, index))],
  );
}
