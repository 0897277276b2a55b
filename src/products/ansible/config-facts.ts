import type { Lab } from "../../model/lab.ts";
import { allSteps, type Host } from "../../model/plan.ts";
import type { ConfigFacts, ConfigReading } from "../../model/product.ts";
import { isSecretName } from "../../redact/secret-names.ts";
import { valuesOf } from "./arguments.ts";
import { isPlaybookStep, type PlaybookCall, playbookCalls } from "./call.ts";
import { expandPath } from "./config-file.ts";
import { awaitsVariables, inspect, type Loaded } from "./inspection.ts";
import { loginOf, PASSWORD_FILES, passwordsIn, readPassword, targetsOf } from "./logins.ts";
import { extraVariables, secretsAmong } from "./variables.ts";

export async function readAnsibleConfigs(lab: Lab, { isUnchecked }: ConfigReading = {}): Promise<ConfigFacts> {
  const hosts = new Map<string, Host>();
  const secrets: string[] = [];
  const calls = playbookCalls(lab);
  // Ansible is about to send the same passwords, and one refusal is enough.
  if (lab.plan.wrapped) await lab.oncePerRun("ansible passwords", async () => lab.ssh.passwords.holdBack(true));
  const canWait = isUnchecked && !needsHostsAtStart(lab);
  const inspections = await Promise.all(
    calls.map((call) => (canWait || awaitsVariables(call) ? undefined : inspect(call, lab))),
  );
  for (const [index, call] of calls.entries()) {
    const loaded = inspections[index]?.loaded;
    secrets.push(...givenSecrets(call));
    if (!loaded) continue;
    secrets.push(...secretsOf(loaded));
    for (const host of hostsOf(call, loaded, lab)) if (!hosts.has(host.name)) hosts.set(host.name, host);
  }
  return { hosts: [...hosts.values()], secrets };
}

export function secretsOf({ secrets }: Pick<Loaded, "secrets">): string[] {
  return secrets.flatMap(([name, value]) => (isSecretName(name) ? [value] : []));
}

/** Else each playbook tells its hosts and secrets as it starts. */
function needsHostsAtStart({ plan, products }: Lab): boolean {
  const isWatched = plan.watch.files.length > 0 || products.some(({ name, watch }) => watch && name !== "ansible");
  return isWatched || plan.hosts.length > 0 || !allSteps(plan).every(isPlaybookStep);
}

/** The rest of a shared inventory is none of this run's business, and neither is this machine unless it is listed. */
function hostsOf(call: PlaybookCall, loaded: Loaded, { plan }: Lab): Host[] {
  const planned = loaded.hosts.filter(({ name }) => plan.hosts.some((host) => host.name === name));
  const listed = [...targetsOf(loaded), ...planned].filter((host) => !host.implicit);
  return listed.flatMap((host) => loginOf(host, call) ?? []);
}

/** Those that are known without Ansible, which may fail to start and still print them. */
function givenSecrets(call: PlaybookCall): string[] {
  const { args, cwd, env } = call;
  const vaultFiles = valuesOf(args, "--vault-id").map((id) => expandPath(id.slice(id.indexOf("@") + 1), cwd, env));
  return [
    ...extraVariables(call).flatMap(({ values }) => secretsAmong(values)),
    ...Object.values(PASSWORD_FILES).flatMap((setting) => passwordsIn(call, setting)),
    ...vaultFiles.flatMap((file) => readPassword(file) ?? []),
    ...["ANSIBLE_BECOME_PASS", "ANSIBLE_SUDO_PASS", "ANSIBLE_SU_PASS"].flatMap((name) => env[name] ?? []),
  ];
}
