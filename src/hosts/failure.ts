import type { EvidenceLine, Finding } from "../model/diagnosis.ts";

/** Every way in which a hardware step fails. The keys are the diagnosis ids. */
const KINDS = {
  "bmc-misconfigured": { category: "config", action: "stop" },
  "bmc-needs-ipmitool": { category: "tooling", action: "stop" },
  "bmc-login-refused": { category: "bmc", action: "stop" },
  "bmc-not-permitted": { category: "bmc", action: "stop" },
  "bmc-certificate": { category: "bmc", action: "stop" },
  "bmc-unsupported": { category: "bmc", action: "stop" },
  "bmc-unreachable": { category: "bmc", action: "repeat" },
  "bmc-busy": { category: "bmc", action: "repeat" },
  "bmc-command-failed": { category: "bmc", action: "repeat" },
  "bmc-command-ignored": { category: "bmc", action: "repeat" },
  "bmc-image-not-read": { category: "bmc", action: "repeat" },
  "cannot-serve": { category: "config", action: "stop" },
  "host-is-this-machine": { category: "config", action: "stop" },
  "host-silent": { category: "ssh", action: "unclear" },
  "host-no-boot-device": { category: "disk", action: "unclear" },
  "host-kernel-panic": { category: "disk", action: "unclear" },
  "host-emergency-mode": { category: "disk", action: "unclear" },
  "host-not-rebooted": { category: "ssh", action: "unclear" },
  "reboot-refused": { category: "privilege", action: "stop" },
  "live-iso-refuses-login": { category: "ssh", action: "stop" },
  "host-access-refused": { category: "ssh", action: "stop" },
  "wipe-needs-root": { category: "privilege", action: "stop" },
  "wipe-needs-live-iso": { category: "ssh", action: "stop" },
  "wipe-refused": { category: "disk", action: "stop" },
  "wipe-failed": { category: "disk", action: "repeat" },
} as const satisfies Record<string, Pick<Finding, "category" | "action">>;

type FailureId = keyof typeof KINDS;

/** A failure whose cause is known. The message leaves out the host's name. */
export class HardwareError extends Error {
  readonly id: FailureId;
  readonly fix: string;
  readonly evidence: EvidenceLine[] = [];

  constructor(id: FailureId, message: string, fix: string) {
    super(message);
    this.id = id;
    this.fix = fix;
  }

  /** Trying again cannot help. */
  get needsPerson(): boolean {
    return KINDS[this.id].action === "stop";
  }

  toFinding(summary: string = this.message): Finding {
    return { ...KINDS[this.id], id: this.id, summary, fix: this.fix, evidence: this.evidence };
  }
}

/** What a BMC does that answers, but is stuck. */
export const STUCK_BMC: string[] = [
  "bmc-busy",
  "bmc-command-failed",
  "bmc-command-ignored",
  "bmc-image-not-read",
] satisfies FailureId[];

export function noVirtualMedia(): HardwareError {
  const fix = "Give the BMC's redfish-virtualmedia:// address, or boot with `device: pxe`.";
  return new HardwareError("bmc-misconfigured", "IPMI cannot mount an ISO", fix);
}

/** Gives a known failure as a value, and lets any other error through. */
export function caught(error: unknown): HardwareError {
  if (error instanceof HardwareError) return error;
  throw error;
}
