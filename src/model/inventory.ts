export interface FoundDisk {
  /** A name that cannot move between boots. A BMC does not always know one. */
  path?: string;
  serial?: string;
  bytes?: number;
  model?: string;
  firmware?: string;
  /** Its other such names. */
  aliases?: string[];
}

export interface Nic {
  name: string;
  /** In lower case, with colons. */
  mac: string;
}

/** What one source shows of a server. */
export interface Hardware {
  model?: string;
  firmware: { bios?: string; bmc?: string };
  disks: FoundDisk[];
  nics: Nic[];
}

/** The two sources are kept apart, so that a host which was off in one run does not look changed in the next. */
export interface HostInventory {
  name: string;
  fromBmc?: Hardware;
  fromHost?: Hardware;
  /** Why a source is missing. */
  problems: string[];
}

export interface DiscoveredDisk extends FoundDisk {
  /** The host itself showed it. A BMC's name for a disk may differ from the host's. */
  confirmed: boolean;
}

export interface DiscoveredHost extends Omit<Hardware, "disks"> {
  name: string;
  disks: DiscoveredDisk[];
  /** Who answered. */
  sources: ("bmc" | "host")[];
  /** Why a source did not. */
  notes: string[];
  /** Where the plan or the configs disagree with the hardware. */
  problems: string[];
}

export interface Discovery {
  hosts: DiscoveredHost[];
  /** With `write`. */
  written?: { file: string; host: string; path: string }[];
}

/** In lower case with colons, however it was spelt. Undefined for what is no address of an Ethernet card. */
export function normalMac(text = ""): string | undefined {
  const digits = text.toLowerCase().replace(/[:.\s-]/g, "");
  return /^(?!0+$|f+$)[\da-f]{12}$/.test(digits) ? digits.replace(/(..)(?!$)/g, "$1:") : undefined;
}
