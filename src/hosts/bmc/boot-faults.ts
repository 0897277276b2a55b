import { printable } from "../../formats/text.ts";

export type BootFaultId = "host-no-boot-device" | "host-kernel-panic" | "host-emergency-mode";

/** Where a console shows that a boot has come to a halt. */
export interface BootFault {
  id: BootFaultId;
  /** Counted from 1, within the text that was read. */
  line: number;
  text: string;
  /** The host has said that it will try again, and has not yet done so in vain several times. */
  willRetry: boolean;
}

const HALTS: [BootFaultId, RegExp][] = [
  [
    "host-no-boot-device",
    /No bootable (device|option|medi)|No boot device|Operating System not found|Missing operating system|Reboot and Select proper Boot device|^grub rescue>|^Shell> *$/i,
  ],
  ["host-kernel-panic", /Kernel panic - not syncing/],
  [
    "host-emergency-mode",
    /You are in emergency mode|Entering emergency mode|Press Enter for emergency shell|Dropping to a shell|^\(initramfs\)/,
  ],
];
const RETRY = /Retrying in \d+|Rebooting in \d+|will (automatically )?(reset|reboot|retry)/i;
const SIGN_OF_LIFE =
  /SeaBIOS|Booting from|BdsDxe: (loading|starting)|(ISO|SYS|PXE)LINUX \d|GNU GRUB|Linux version \d|Welcome to |Reached target .*Multi-User| login: /i;
const VAIN_TRIES = 3;
/** A halted host prints a stack trace or a prompt, but does not go on and on. */
const MOST_LINES_AFTER = 200;

/** The halt that a serial console's text ends in, if any. */
export function bootFaultIn(console: string): BootFault | undefined {
  const lines = console.split("\n");
  let fault: BootFault | undefined;
  let halts = 0;
  for (const [index, raw] of lines.entries()) {
    const text = printable(raw).trim();
    const id = HALTS.find(([, pattern]) => pattern.test(text))?.[0];
    if (id && !fault) {
      halts += 1;
      fault = { id, line: index + 1, text, willRetry: false };
    } else if (!id && SIGN_OF_LIFE.test(text)) fault = undefined;
    if (fault && RETRY.test(text)) fault.willRetry = halts < VAIN_TRIES;
  }
  return fault && lines.length - fault.line <= MOST_LINES_AFTER ? fault : undefined;
}
