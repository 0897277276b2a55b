import { hostSelector, text, wholeNumber } from "../../formats/schema-parts.ts";
import { hostAndPort } from "../../http/urls.ts";
import type { Lab } from "../../model/lab.ts";
import { type Host, type HostSelector, selectHosts } from "../../model/plan.ts";
import type { StepContext } from "../../model/step.ts";
import { bmcOf } from "../bmc/connect.ts";
import { attachConsole } from "../bmc/console.ts";
import { caught } from "../failure.ts";

const NAME_OR_ADDRESS = /^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i;

export const hosts = hostSelector.describe('"all", or host names or roles.');

/** Where this machine serves files. */
export const serving = {
  address: text
    .refine((address) => NAME_OR_ADDRESS.test(address), "expected an address or a name, without brackets or a port")
    .refine((address) => !["0.0.0.0", "::"].includes(address), "expected the address that others reach this machine at")
    .optional()
    .describe("This machine's address in the URL. Default: the one on the route to the BMC or the host."),
  port: wholeNumber(1, 65535).optional().describe("The port in the URL. Default: any free one."),
};

export function nameHosts(selector: HostSelector): string {
  return selector.includes("all") ? "all hosts" : selector.join(", ");
}

/** One line a host, with the BMC that would be used. */
export function previewEach(selector: HostSelector, { plan }: Lab, action: string): string[] {
  return selectHosts(plan.hosts, selector).map((host) => `${host.name}: ${action} (${nameBmc(host)})`);
}

function nameBmc(host: Host): string {
  try {
    const { hostname, port } = bmcOf(host).address;
    return `BMC ${hostAndPort(hostname, port)}`;
  } catch (error) {
    return caught(error).message;
  }
}

/** After `resume`. */
export async function restoreConsoles(selector: HostSelector, context: StepContext): Promise<void> {
  await Promise.all(selectHosts(context.lab.plan.hosts, selector).map((host) => attachConsole(host, context)));
}
