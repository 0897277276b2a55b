import { formatDuration } from "../formats/units.ts";
import type { Host } from "../model/plan.ts";
import type { StepContext } from "../model/step.ts";
import { pauses } from "./bmc/confirm.ts";
import { readingPatience, stepPatience, withBmc } from "./bmc/connect.ts";
import { startConsole } from "./bmc/console.ts";
import { watchConsole } from "./bmc/console-watch.ts";
import type { BootDevice, Controller, Override } from "./bmc/controller.ts";
import type { Say } from "./each-host.ts";
import { caught, HardwareError } from "./failure.ts";
import { imageName } from "./redfish/slots.ts";
import type { Share } from "./serve/file-server.ts";
import { type Image, type ImageSource, offerImage, withdrawImage } from "./serve/image.ts";
import { settingsOf } from "./settings.ts";
import { spareByAddress, spareByUuid } from "./spare-this-machine.ts";

interface BootOrder {
  from: ImageSource | BootDevice;
  uefi: boolean;
  /** Runs while the BMC shows the host as off. */
  whileOff?(): Promise<void>;
}

/** Logs in to the BMC of a host whose power is to change, unless the host is the machine that rerack runs on. */
export async function withPowerOver<Result>(
  host: Host,
  { lab, signal }: StepContext,
  say: Say,
  use: (controller: Controller) => Promise<Result>,
): Promise<Result> {
  await spareByAddress(host, lab);
  return withBmc(host, lab, stepPatience(lab, signal, say), async (controller) => {
    await spareByUuid(controller);
    return use(controller);
  });
}

export async function powerOff(host: Host, controller: Controller, context: StepContext, say: Say): Promise<void> {
  // A connection to a host that loses power would hang, not close.
  context.lab.ssh.disconnect(host);
  context.boots.forget(host);
  await controller.setPower("off");
  say("is off");
}

export async function powerOn(host: Host, controller: Controller, context: StepContext, say: Say): Promise<void> {
  await startConsole(host, controller, context);
  await controller.setPower("on");
  say("is on");
}

export async function ejectMedia(controller: Controller, say: Say): Promise<number> {
  const ejected = await controller.eject();
  for (const name of ejected) say(`ejected ${name}`);
  return ejected.length;
}

/** Off first, as BMCs refuse changes during POST. Old media is always ejected, or it might boot in place of the new. */
export async function bootHost(host: Host, order: BootOrder, context: StepContext, say: Say): Promise<void> {
  const { from } = order;
  const awaitRead = await withPowerOver(host, context, say, async (controller) => {
    await controller.requireBoot(typeof from === "string" ? from : "iso");
    const source = typeof from === "string" ? from : await offerImage(host, from, context);
    await powerOff(host, controller, context, say);
    await order.whileOff?.();
    context.lab.ssh.expectNewKeys([host]);
    await ejectMedia(controller, say);
    if (typeof source === "string") await withdrawImage(host, context);
    const override = await setBoot(controller, source, order.uefi);
    say(`boots next from ${typeof source === "string" ? source : imageName(source.url)}`);
    if (override === "lasting" && source !== "disk")
      context.warn(`${host.name}: the BMC keeps the boot device beyond one boot, so the host may boot from it again.`);
    const read = typeof source === "string" ? undefined : watchReads(host, source, context, say);
    await powerOn(host, controller, context, say);
    return read;
  });
  await awaitRead?.();
}

function setBoot(controller: Controller, source: Image | BootDevice, uefi: boolean): Promise<Override> {
  return typeof source === "string" ? controller.bootFromDevice(source, uefi) : controller.bootFromImage(source, uefi);
}

/** Throws where the host's BMC shows that it cannot boot so. Any other fault is left for the boot itself to meet. */
export async function refuseUnbootable(
  host: Host,
  from: BootOrder["from"],
  { lab, signal }: StepContext,
): Promise<void> {
  const look = (controller: Controller): Promise<void> =>
    controller.requireBoot(typeof from === "string" ? from : "iso");
  const error = await withBmc(host, lab, readingPatience(lab, signal), look).catch(caught);
  if (error && ["bmc-unsupported", "bmc-misconfigured"].includes(error.id)) throw error;
}

/** Most BMCs only sample an image when it is inserted, and stream it once the host boots. Some download it whole. */
function watchReads(
  host: Host,
  { share, url }: Image,
  { lab, signal }: StepContext,
  say: Say,
): (() => Promise<void>) | undefined {
  if (!share) return undefined;
  const beforePowerOn = share.bytesSent;
  return async () => {
    const pause = pauses(settingsOf(lab.plan).fetchTimeout, signal);
    const started = performance.now();
    const isRead = (): boolean => share.isDownloaded || share.bytesSent > beforePowerOn;
    if (!isRead()) say("waiting for it to read the ISO");
    const haltNow = watchConsole(host, lab);
    while (!isRead()) {
      // A host that finds nothing to boot has passed over the virtual CD, and will not come back to it.
      const halt = await haltNow();
      const isOver = (halt?.isFinal && lab.plan.watch.earlyStop) || !(await pause());
      if (!isOver || isRead()) continue;
      const error = notRead(share, url, (performance.now() - started) / 1000);
      error.evidence.push(...(halt?.error.evidence ?? []));
      throw error;
    }
    say("has read from the ISO");
  };
}

function notRead(share: Share, url: string, seconds: number): HardwareError {
  const waited = `${formatDuration(seconds)} after power-on`;
  if (share.requests === 0) {
    const fix = `See that the BMC can reach ${new URL(url).host}: open the port in this machine's firewall, or give the step an \`address\` and \`port\` that it can reach.`;
    return new HardwareError("bmc-image-not-read", `the BMC never fetched the ISO (${waited})`, fix);
  }
  const fix =
    "Look at the host's console. Clear the BMC's job queue and check the boot mode. For a slow POST, raise hardware.fetchTimeout.";
  return new HardwareError(
    "bmc-image-not-read",
    `the BMC mounted the ISO but never fetched it to boot (${waited})`,
    fix,
  );
}
