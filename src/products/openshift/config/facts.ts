import type { Lab } from "../../../model/lab.ts";
import type { Host } from "../../../model/plan.ts";
import type { ConfigFacts } from "../../../model/product.ts";
import { configsOf } from "./locate.ts";
import { hostsOf } from "./nodes.ts";
import { secretsOf } from "./secrets.ts";

/** What was found stays known for the run: a `destroy` or a user's step may remove the files that told it. */
export async function readOpenshiftConfigs(lab: Lab): Promise<ConfigFacts> {
  const known = await lab.oncePerRun("openshift-config-facts", async () => ({
    hosts: new Map<string, Host>(),
    secrets: new Set<string>(),
  }));
  const configs = await configsOf(lab);
  for (const host of hostsOf(configs)) if (!known.hosts.has(host.name)) known.hosts.set(host.name, host);
  for (const secret of secretsOf(configs)) known.secrets.add(secret);
  return { hosts: [...known.hosts.values()], secrets: [...known.secrets] };
}
