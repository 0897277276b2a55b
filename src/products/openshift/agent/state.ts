// Where an agent install stands, in assisted-service's own words. Its API tells all of it, and the installer's log a part.
import type { Address } from "../../../checks/addresses.ts";

export interface Validation {
  /** The log gives none. */
  id?: string;
  message: string;
}

export interface AgentHost {
  name: string;
  role?: string;
  /** Such as `insufficient`, `installing-in-progress` or `error`. */
  status: string;
  /** Why it has that status. */
  info: string;
  stage?: string;
  /** How far that stage is, such as `40%`. */
  stageInfo?: string;
  failing: Validation[];
  /** Its MAC and IP addresses, in lower case. */
  addresses: string[];
  /** As it had them before its install. */
  links?: { address: Address; mtu?: number }[];
  /** Its node's, once it has joined the cluster. */
  nodeAddresses?: string[];
  /** Only for a disk that the service found too slow. */
  syncMilliseconds?: number;
}

export interface AgentState {
  /** The cluster's. Absent until the service has one. */
  status?: string;
  info: string;
  /** The service was installing, and has come back with another cluster. */
  hasStartedOver?: boolean;
  failing: Validation[];
  hosts: AgentHost[];
}

export const WRONG_BOOT_ORDER = "installing-pending-user-action";

/** Whether a cluster or a host with this status is held up by its validations. */
export function isValidating(status: string | undefined): boolean {
  return ["insufficient", "pending-for-input", "disconnected", "preparing-failed"].includes(status ?? "");
}
