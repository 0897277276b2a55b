// The failures that the step sees better than any log can.

import { didYouMean } from "../../formats/suggest.ts";
import { EARLIER_CLUSTER, type Finding } from "../../model/diagnosis.ts";
import { type InstallerCall, KNOWN_SUBCOMMANDS } from "./call.ts";
import { lastLineOf } from "./log/entries.ts";
import { STEP_LOG } from "./log/follow.ts";

/** The installer answers a subcommand that it does not know with its help, and exit 0. */
export async function unknownSubcommand(call: InstallerCall, stepDir: string): Promise<Finding | undefined> {
  const evidence = call.action === "inform" ? [] : await lastLineOf(stepDir, "stdout.log", /^Available Commands:/);
  if (evidence.length === 0) return undefined;
  const name = call.words.join(" ");
  const others = KNOWN_SUBCOMMANDS.filter((known) => known !== name);
  const completed = others.find((known) => known.startsWith(name));
  const guess = completed ? ` Did you mean "${completed}"?` : didYouMean(name, others);
  return {
    category: "config",
    id: "installer-unknown-subcommand",
    summary: `openshift-install has no subcommand "${name}": it printed its help and did nothing.`,
    fix: `Correct the subcommand.${call.action === "other" ? guess : " This one needs a newer installer."}`,
    action: "stop",
    evidence,
  };
}

/** Without a config the installer asks questions, and a step has no one to answer them. */
export async function unansweredQuestions(folder: string, stepDir: string): Promise<Finding | undefined> {
  const question = /failed to generate asset \\"(SSH Key|Platform|Base Domain|Cluster Name|Pull Secret)\\".*EOF"$/;
  const evidence = await lastLineOf(stepDir, STEP_LOG, question);
  if (evidence.length === 0) return undefined;
  return {
    category: "config",
    id: "installer-no-install-config",
    summary: `There is no install-config.yaml in ${folder}, so the installer began to ask questions.`,
    fix: "Check --dir, or the plan's `assets`. The installer deletes install-config.yaml when it reads it: copy it in again.",
    action: "stop",
    evidence,
  };
}

/** The installer hides why it could not read the release, and then fails on the public site that it tries instead. */
export async function releaseNotRead(stepDir: string): Promise<Finding | undefined> {
  const evidence = await lastLineOf(stepDir, STEP_LOG, /Failed to extract base ISO from release payload/);
  const fallback = await lastLineOf(stepDir, STEP_LOG, /level=fatal .*failed to (get|download) base ISO/);
  if (evidence.length === 0 || fallback.length === 0) return undefined;
  return {
    category: "image-pull",
    id: "installer-release-not-read",
    summary: "The installer could not take the base ISO from the release's registry or its mirror.",
    fix: "Check that the mirror is up and has the whole release: `rerack check` asks it. The error about the public site is only the installer's second try.",
    action: "repeat",
    evidence,
  };
}

export async function earlierCluster(reason: string, stepDir: string): Promise<Finding> {
  return {
    category: "stale-state",
    id: EARLIER_CLUSTER,
    summary: `The cluster that answered is an earlier install's: ${reason}.`,
    fix: "Power off or wipe the old cluster's hosts, and generate the boot files in a new, empty folder: the hidden .openshift_install_state.json carries the old keys over.",
    action: "restart",
    evidence: await lastLineOf(
      stepDir,
      STEP_LOG,
      /Install complete!|It is now safe to remove|cluster bootstrap is complete/,
    ),
  };
}

export function noHintAddress(): Finding {
  return {
    category: "config",
    id: "node-ip-hint-without-network",
    summary: "openshift.nodeIpHint is true, but install-config.yaml has no machineNetwork to take the address from.",
    fix: "Set networking.machineNetwork to the nodes' subnet, or give nodeIpHint an address in it.",
    action: "stop",
    evidence: [],
  };
}
