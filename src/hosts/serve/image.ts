import { basename, resolve } from "node:path";
import type { Host } from "../../model/plan.ts";
import type { StepContext } from "../../model/step.ts";
import { bmcOf } from "../bmc/connect.ts";
import type { BootImage } from "../bmc/controller.ts";
import { certificateFor } from "./certificate.ts";
import type { Share } from "./file-server.ts";
import { addressToward } from "./own-address.ts";
import { openSite, publish, requireFile, type Site, urlOf } from "./publish.ts";

export interface ImageSource {
  iso: string;
  address?: string;
  port?: number;
}

export interface Image extends BootImage {
  /** Absent for a URL of the user's, whose reads cannot be seen from here. */
  share?: Share;
}

export function isUrl(iso: string): boolean {
  return /^[a-z][a-z0-9+.-]*:\/\//i.test(iso);
}

/**
 * Each host gets a URL of its own, which tells whose BMC has read the image. A live system reads its programs from it
 * for as long as it runs, also in the next attempt, so it is served until the host gets another or it is ejected.
 */
export async function offerImage(host: Host, source: ImageSource, context: StepContext): Promise<Image> {
  if (isUrl(source.iso)) return { url: source.iso };
  requireFile(resolve(context.lab.plan.dir, source.iso));
  const site = await context.remember(memoryKey(host), async () =>
    openSite({ address: source.address ?? (await addressToward(readerOf(host))), port: source.port }, context),
  );
  return serveImage(host, site, source, context);
}

/** After `resume`: serves again what the execution had served to this host, if anything. */
export async function restoreImage(host: Host, source: ImageSource, context: StepContext): Promise<void> {
  const site = await context.remember<Site | null>(memoryKey(host), () => null);
  if (site) await serveImage(host, site, source, context);
}

export function withdrawImage(host: Host, context: StepContext): Promise<void> {
  return context.keep(memoryKey(host));
}

function memoryKey(host: Host): string {
  return `image for ${host.name}`;
}

async function serveImage(host: Host, site: Site, { iso }: ImageSource, context: StepContext): Promise<Image> {
  const file = resolve(context.lab.plan.dir, iso);
  // BMCs insist on the ending, and some reject any character that needs escaping.
  const name = `${basename(file, ".iso").replace(/[^\w.-]/g, "_")}.iso`;
  const share = await publish(
    site,
    { name, file, label: `${name} for ${host.name}`, keptAs: memoryKey(host) },
    context,
  );
  const url = `${urlOf(site)}/${name}`;
  const secureUrl = (): Promise<string> =>
    certificateFor(site.address, context.lab).then(() => url.replace("http", "https"));
  return { url, secureUrl, share };
}

function readerOf(host: Host): string {
  const { address } = bmcOf(host);
  return (address.protocol === "redfish" && address.httpBoot && host.address) || address.hostname;
}
