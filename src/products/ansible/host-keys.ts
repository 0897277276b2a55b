import { readSmallFile } from "../../files/small-file.ts";
import type { Host } from "../../model/plan.ts";
import { runProgram } from "../../process/run-program.ts";
import { resolveEndpoint } from "../../ssh/endpoint.ts";
import { knownKeysOf } from "../../ssh/known-hosts.ts";
import type { PlaybookCall } from "./call.ts";
import { asAnsibleBoolean } from "./config-file.ts";
import type { InspectedHost, Loaded } from "./inspection.ts";
import { loginOf, targetsOf } from "./logins.ts";

const AT_ONCE = 16;

export interface UnknownKey {
  host: string;
  /** Looks again. */
  isKnown(): boolean;
}

export function checksHostKey({ variables }: InspectedHost, { config }: PlaybookCall): boolean {
  return (
    asAnsibleBoolean(variables.ansible_ssh_host_key_checking ?? variables.ansible_host_key_checking) ??
    config.flag("ANSIBLE_SSH_HOST_KEY_CHECKING", "ssh_connection.host_key_checking") ??
    config.flag("ANSIBLE_HOST_KEY_CHECKING", "defaults.host_key_checking") ??
    true
  );
}

/** The hosts about which Ansible's ssh will ask "Are you sure you want to continue connecting". Contacts none. */
export async function unknownHostKeys(call: PlaybookCall, loaded: Loaded): Promise<UnknownKey[]> {
  const checked = targetsOf(loaded).filter((host) => checksHostKey(host, call));
  const hosts = checked.flatMap((host) => loginOf(host, call) ?? []).filter((host) => !host.local);
  const unknown: UnknownKey[] = [];
  for (let start = 0; start < hosts.length; start += AT_ONCE) {
    // Settings that ssh refuses are for the reachability check to report.
    const batch = hosts.slice(start, start + AT_ONCE).map((host) => unknownKeyOf(host, call).catch(() => []));
    unknown.push(...(await Promise.all(batch)).flat());
  }
  return unknown;
}

async function unknownKeyOf(host: Host, { env }: PlaybookCall): Promise<UnknownKey[]> {
  const { knownAs, knownHostsFiles, program } = await resolveEndpoint(host.address ?? host.name, host.ssh, env);
  const isKnown = (): boolean => {
    const { keys, authorities } = knownKeysOf(knownHostsFiles.map(readSmallFile).join("\n"), knownAs);
    return keys.length + authorities.length > 0;
  };
  if (!program || isKnown()) return [];
  const { stdout } = await runProgram([program.path, "-G", ...program.args], { env, timeoutSeconds: 10 });
  return /^stricthostkeychecking ask$/m.test(stdout) ? [{ host: host.name, isKnown }] : [];
}
