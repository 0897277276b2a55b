import { fail, orPass, pass, warn } from "../../checks/verdicts.ts";
import type { Verdict } from "../../model/check.ts";
import type { Lab } from "../../model/lab.ts";
import { runTable } from "../run-memory.ts";
import type { Inventory } from "./inventory.ts";
import { describeSignatures } from "./judge.ts";

/** By host, what its last wipe left. The checks after the cleanup need it, as the host is usually off by then. */
export function wipeResults(lab: Lab): Promise<Map<string, Inventory>> {
  return runTable(lab, "wiped");
}

/** The inventory, once the wipe has verified that the listed disks are blank. */
export function afterWipe({ listed, all }: Inventory): Inventory {
  return {
    listed: listed.map((disk) => ({ ...disk, signatures: [] })),
    all: all.filter(({ isListed }) => !isListed),
  };
}

export function judgeSignatures({ listed }: Inventory): Verdict[] {
  const faults = listed.flatMap((disk) => {
    if (!disk.bytes) return warn(`${disk.path} was not found, or cannot be read.`, "Correct the host's `disks`.");
    const fix = "Add a `wipe` step to the plan's cleanup.";
    return disk.signatures.length > 0 ? warn(`${disk.path} still holds ${describeSignatures(disk)}.`, fix) : [];
  });
  return orPass(faults, "The listed disks hold no old signatures.");
}

/** CoreOS stops on its first boot if it finds two filesystems labelled `boot`. The install overwrites only one disk. */
export function judgeBootLabels({ listed, all }: Inventory, installsCoreOs: boolean): Verdict {
  const labelled = [...new Map(all.filter(({ hasBootLabel }) => hasBootLabel).map((disk) => [disk.id, disk])).values()];
  const names = labelled.map(({ device }) => device).join(" and ");
  const fix = "List every disk of an earlier install in the host's `disks`, and `wipe` them in the cleanup.";
  if (labelled.length > 1)
    return (installsCoreOs ? fail : warn)(
      `${names} each hold a filesystem labelled "boot". CoreOS does not start with two.`,
      fix,
    );
  if (listed.length > 0 && labelled[0] && !labelled[0].isListed)
    return warn(`${names} is not listed, and holds a filesystem labelled "boot". CoreOS does not start with two.`, fix);
  return pass('No second disk holds a filesystem labelled "boot".');
}
