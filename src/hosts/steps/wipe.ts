import * as z from "zod";
import { flag, text } from "../../formats/schema-parts.ts";
import type { Lab } from "../../model/lab.ts";
import { type Host, selectHosts } from "../../model/plan.ts";
import type { StepContext, StepKind, StepOutcome } from "../../model/step.ts";
import { type HostFailure, hostsFor, onEachHost, outcomeOf, type Say } from "../each-host.ts";
import { caught } from "../failure.ts";
import { type ImageSource, restoreImage } from "../serve/image.ts";
import { erase, removeBootEntries } from "../wipe/erase.ts";
import { isObstacle, type Obstacle } from "../wipe/host-script.ts";
import { type Inspection, inspect } from "../wipe/inspect.ts";
import { describeDisk, holdsSystem, judgeListing } from "../wipe/judge.ts";
import { afterWipe, wipeResults } from "../wipe/leftovers.ts";
import { admit, bootLive, judgeFound } from "../wipe/prepare.ts";
import { hosts, nameHosts, serving } from "./parts.ts";

const schema = z.strictObject({
  wipe: z.strictObject({
    hosts,
    liveIso: text
      .optional()
      .describe("A file or URL, from which a host is booted if its own system cannot show its disks."),
    uefi: flag.default(false).describe("Also remove UEFI boot entries whose partition is gone."),
    ...serving,
  }),
});

type WipeConfig = z.infer<typeof schema>;

export const wipeStep: StepKind<WipeConfig> = {
  key: "wipe",
  summary: "Clears the partition tables and signatures of the disks listed for each host.",
  schema,
  destructive: true,
  title: ({ wipe }) => `Wipe ${nameHosts(wipe.hosts)}`,
  hosts: ({ wipe }) => wipe.hosts,
  traits: () => ({ wipesDisks: true, needsRoot: true }),
  async preview({ config }, lab) {
    const lines = selectHosts(lab.plan.hosts, config.wipe.hosts).map(async (host) =>
      (await previewHost(host, config, lab)).map((line) => `${host.name}: ${line}`),
    );
    return (await Promise.all(lines)).flat();
  },
  run: ({ config }, context) => wipeHosts(hostsFor(config.wipe.hosts, context), config, context),
  async restore({ config }, context) {
    const source = liveSource(config);
    if (!source) return;
    for (const host of selectHosts(context.lab.plan.hosts, config.wipe.hosts))
      await restoreImage(host, source, context);
  },
};

/** In three rounds, so that no host is booted while one is refused, and no disk is written until all have been judged. */
async function wipeHosts(chosen: Host[], config: WipeConfig, context: StepContext): Promise<StepOutcome> {
  const source = liveSource(config);
  const ready = new Map<Host, Inspection>();
  const toBoot = new Map<Host, Obstacle>();
  const refused = await onEachHost(chosen, context, async (host) => {
    const found = await admit(host, source !== undefined, context.lab, context.signal);
    if (isObstacle(found)) toBoot.set(host, found);
    else ready.set(host, found);
  });
  if (refused.length > 0) return nothingWritten(refused, context);

  const unready = await onEachHost([...toBoot.keys()], context, async (host, say) => {
    const problem = toBoot.get(host);
    if (source && problem) ready.set(host, await bootLive(host, { source, problem }, context, say));
  });
  if (unready.length > 0) return nothingWritten(unready, context);

  const failures = await onEachHost(chosen, context, async (host, say) => {
    const inspection = ready.get(host);
    if (!inspection) throw new Error(`${host.name} was not inspected`);
    await wipeHost(host, inspection, config, context, say);
  });
  return outcomeOf(failures);
}

async function wipeHost(
  host: Host,
  inspection: Inspection,
  { wipe }: WipeConfig,
  context: StepContext,
  say: Say,
): Promise<void> {
  for (const disk of inspection.listed) say(`wiping ${describeDisk(disk)}`);
  if (wipe.uefi) await removeBootEntries(host, inspection, context, say);
  if (inspection.listed.some(holdsSystem)) await context.lab.ssh.expectSilence(host);
  await erase(host, inspection, context, say);
  (await wipeResults(context.lab)).set(host.name, afterWipe(inspection));
  if (!inspection.listed.some(holdsSystem)) return;
  say("its running system is gone, and it must be booted again");
  context.lab.ssh.disconnect(host);
}

/** None of the hosts has been wiped, so a repeat must take the same ones again, not only those that failed. */
function nothingWritten(failures: HostFailure[], { repeats }: StepContext): StepOutcome {
  const { finding, message } = outcomeOf(failures);
  const summary = `${message}. No disk was written.`;
  return {
    passed: false,
    message: summary,
    failedHosts: repeats?.failedHosts,
    finding: finding && { ...finding, summary },
  };
}

async function previewHost(host: Host, { wipe }: WipeConfig, lab: Lab): Promise<string[]> {
  const uefi = wipe.uefi ? ["remove stale UEFI boot entries"] : [];
  let lines = [...host.disks.map(({ path }) => `wipe ${path}`), ...uefi];
  try {
    judgeListing(host);
    if (lab.offline)
      return wipe.liveIso ? [`boot from ${wipe.liveIso} if its own system cannot show its disks`, ...lines] : lines;
    const found = await inspect(host, lab);
    if (!isObstacle(found)) lines = [...found.listed.map((disk) => `wipe ${describeDisk(disk)}`), ...uefi];
    judgeFound(host, found, wipe.liveIso !== undefined);
    return isObstacle(found) ? [`boot from ${wipe.liveIso} first (${found.message})`, ...lines] : lines;
  } catch (error) {
    return [...lines, `would be refused: ${caught(error).message}`];
  }
}

function liveSource({ wipe: { liveIso, address, port } }: WipeConfig): ImageSource | undefined {
  return liveIso === undefined ? undefined : { iso: liveIso, address, port };
}
