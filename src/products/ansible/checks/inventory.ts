import { existsSync } from "node:fs";
import { pass, skip, warn } from "../../../checks/verdicts.ts";
import { countOf, someOf } from "../../../formats/text.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { labelOf, type PlaybookCall } from "../call.ts";
import { inventoryPaths, isDynamic, isEmptyFolder } from "../inputs.ts";
import type { Inspection, Loaded } from "../inspection.ts";
import { callsToCheck, EMPTY_LIMIT, inspectionProbe, notLoaded, wholeMessage } from "./probe.ts";
import { isInventoryError } from "./syntax.ts";

const SEE_GROUPS = "`ansible-inventory -i INVENTORY --graph` shows what Ansible makes of it.";

export const inventoryCheck: Check = {
  id: "ansible-inventory",
  summary: "Ansible can read the inventory, and the plays match hosts in it",
  stage: "input",
  probes: (lab, trigger) =>
    callsToCheck(lab, trigger).map((call) =>
      inspectionProbe(call, lab, trigger, (inspection) => judgeInventory(call, inspection, lab)),
    ),
};

function judgeInventory(call: PlaybookCall, inspection: Inspection, lab: Lab): Verdict | Verdict[] {
  const { error, loaded, partialInventory, stderr } = inspection;
  const paths = inventoryPaths(call);
  const unread = paths.filter((path) => !(partialInventory && isDynamic(path)) && isUnread(path, stderr));
  if (error && isInventoryError(error)) {
    const output = wholeMessage(inspection, lab);
    if (unread.length > 0) return unread.map((path) => ({ ...unreadSource(path, stderr, "fail"), output }));
    const fix = EMPTY_LIMIT.test(error.message) ? `Correct --limit. ${SEE_GROUPS}` : "Name an inventory with -i.";
    return { status: "fail", message: error.message, fix, output, ...call.step?.place };
  }
  if (unread.length > 0) {
    const isFatal = loaded !== undefined && !error && !partialInventory && leavesPlaysEmpty(loaded);
    if (paths.every(isEmptyFolder)) return warn(`The inventory folder ${someOf(paths)} is empty.`, SEE_GROUPS);
    return unread.map((path) =>
      isFatal
        ? { ...unreadSource(path, stderr, "fail"), output: wholeMessage(inspection, lab) }
        : unreadSource(path, stderr, "warn"),
    );
  }
  if (partialInventory) return skip("The inventory is dynamic, so it is not read offline.");
  if (error || !loaded) return notLoaded(call, inspection);
  if (!call.step && paths.length === 0) return skip("No inventory is set in ansible.cfg.");
  return judgePlays(call, loaded);
}

/** Ansible wraps its warnings, in the middle of a path too. */
function isUnread(path: string, stderr: string): boolean {
  const squeeze = (text: string): string => text.replace(/\s+/g, "");
  return !existsSync(path) || squeeze(stderr).includes(squeeze(`Unable to parse ${path} as an inventory source`));
}

/** A play that runs before the empty ones may write the inventory, or add hosts. */
function leavesPlaysEmpty({ plays, hosts }: Loaded): boolean {
  return hosts.every((host) => host.implicit) && plays[0]?.hosts.length === 0 && !plays.some((play) => play.addsHosts);
}

// The parsers' own messages are not passed on: they quote the line, which may hold a password.
function unreadSource(file: string, stderr: string, status: "fail" | "warn"): Verdict {
  if (!existsSync(file)) {
    return {
      status,
      file,
      message: `There is no inventory at ${file}.`,
      fix: "Correct the path after -i or in ansible.cfg.",
    };
  }
  return {
    status,
    file,
    line: lineOfFault(file, stderr),
    message: `Ansible cannot read the inventory ${file}.`,
    fix: `Correct it. ${SEE_GROUPS}`,
  };
}

/** Each parser complains of every file, so only the one that fits the file's name is believed. */
function lineOfFault(file: string, stderr: string): number | undefined {
  const reports = stderr.replace(/\s+/g, "").split("Failedtoparse");
  const isYaml = /\.(ya?ml|json)$/.test(file);
  const parser = isYaml ? /with'?(auto|yaml)'?plugin/ : /with'?ini'?plugin/;
  const fitting = reports.filter((report) => parser.test(report));
  const afterPath = fitting.flatMap((report) => report.split(file.replace(/\s+/g, "")).slice(1));
  const line = afterPath.map((text) => /^(?:':line|:)(\d+)/.exec(text)?.[1]).find(Boolean);
  return line ? Number(line) : undefined;
}

function judgePlays(call: PlaybookCall, { plays }: Loaded): Verdict {
  const label = labelOf(call.args);
  const empty = plays.filter((play) => play.hosts.length === 0);
  const [first] = empty;
  if (!first) {
    const hosts = new Set(plays.flatMap((play) => play.hosts));
    return pass(`The plays of ${label} match ${countOf(hosts.size, "host")}.`);
  }
  const patterns = someOf([...new Set(empty.map((play) => `"${play.pattern}"`))]);
  return {
    status: "warn",
    message: `No host matches ${patterns}, in ${countOf(empty.length, "play")} of ${label}.`,
    fix: `Nothing is wrong if add_host fills the group, or it is meant to be empty. ${SEE_GROUPS}`,
    file: first.file,
    line: first.line,
  };
}
