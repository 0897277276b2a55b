import { join } from "node:path";
import * as z from "zod";
import { formatDuration } from "../../formats/units.ts";
import type { Lab } from "../../model/lab.ts";
import { LOG_FILE, planFolder } from "./call.ts";
import { openInstalledApi } from "./cluster/api.ts";
import { type Expiry, earliestExpiry } from "./config/certificates.ts";
import { readHistory } from "./log/history.ts";

/** The 24-hour certificates matter until the bootstrap is over. From then on the cluster has its own. */
export async function expiredCertificates(lab: Lab): Promise<string | undefined> {
  const folder = planFolder(lab.plan, lab.workDir);
  const expiry = folder ? readExpiry(folder) : undefined;
  if (!folder || !expiry || expiry.at.getTime() > Date.now()) return undefined;
  if ((await readHistory(join(folder, LOG_FILE))).isBootstrapped || (await saysBootstrapped(folder, lab)))
    return undefined;
  const ago = formatDuration((Date.now() - expiry.at.getTime()) / 1000);
  return `the certificate ${expiry.name} in ${expiry.file} expired ${ago} ago, before the bootstrap was complete`;
}

function readExpiry(folder: string): Expiry | undefined {
  try {
    return earliestExpiry(folder);
  } catch {
    // Half written by an interrupted `create`, which writes it again.
    return undefined;
  }
}

/** The hosts may have finished while no one waited. */
async function saysBootstrapped(folder: string, lab: Lab): Promise<boolean> {
  try {
    const complete = z.object({ data: z.object({ status: z.literal("complete") }) });
    await openInstalledApi(folder, lab).get("/api/v1/namespaces/kube-system/configmaps/bootstrap", complete);
    return true;
  } catch {
    return false;
  }
}
