import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { EvidenceList, EvidenceWriter } from "../../../model/evidence.ts";
import type { Lab } from "../../../model/lab.ts";
import type { FailedStep } from "../../../model/product.ts";
import { callOf, INSTALLER, LOG_FILE, planFolder } from "../call.ts";
import { kubeconfigFor } from "../cluster/kubeconfig.ts";
import { readConfigs } from "../config/files.ts";
import { lastLineOf } from "../log/entries.ts";
import { STEP_LOG } from "../log/follow.ts";
import { collectCluster, whyApiIsSilent } from "./cluster.ts";
import { gatherBootstrap, gatheredBundleIn, LOG_BUNDLE, mustGather } from "./gather.ts";
import { openshiftHostItems } from "./host-items.ts";

const VERSION_ARGUMENTS = { [INSTALLER]: ["version"], oc: ["version", "--client"] };

export function openshiftEvidence(lab: Lab, failedStep: FailedStep): EvidenceList {
  const local = { name: "installer", collect: (writer: EvidenceWriter) => collectLocal(lab, failedStep, writer) };
  // Such a call has touched no host: whatever runs there is an earlier install, and would only mislead.
  const action = failedStep.step && callOf(failedStep.step)?.action;
  if (action === "generate" || action === "other") return { collectors: [local], isLocal: true };
  return {
    hostItems: openshiftHostItems,
    collectors: [
      local,
      { name: "cluster", collect: (writer) => collectFromApi(lab, failedStep, writer) },
      { name: "gather bootstrap", collect: (writer) => collectLogBundle(lab, failedStep, writer) },
    ],
  };
}

async function collectLocal(lab: Lab, failedStep: FailedStep, writer: EvidenceWriter): Promise<void> {
  for (const [tool, args] of Object.entries(VERSION_ARGUMENTS)) {
    const path = lab.findTool(tool);
    if (path) await writer.saveCommand(`versions/${tool}.txt`, [path, ...args], { env: lab.env });
  }
  const folder = planFolder(lab.plan, lab.workDir);
  // A step has its own part of the log. The whole also holds the failures of earlier calls.
  const files = { "metadata.json": "metadata.json", ...(failedStep.step ? {} : { [STEP_LOG]: LOG_FILE }) };
  for (const [name, file] of Object.entries(files))
    if (folder && existsSync(join(folder, file))) await writer.saveFile(`installer/${name}`, join(folder, file));
}

async function collectFromApi(lab: Lab, { step }: FailedStep, writer: EvidenceWriter): Promise<void> {
  if (lab.offline) return writer.missing("cluster", "rerack is offline");
  const kubeconfig = kubeconfigFor({ ...lab, env: { ...lab.env, ...step?.env } });
  if (!kubeconfig || !existsSync(kubeconfig)) return writer.missing("cluster", "there is no kubeconfig yet");
  const program = lab.findTool("oc");
  if (!program) return writer.missing("cluster", "oc was not found on PATH or in the plan's tools");
  const oc = [program, `--kubeconfig=${kubeconfig}`];
  const silence = await whyApiIsSilent(oc, lab.env, writer.signal);
  if (silence) return writer.missing("cluster", silence);
  await Promise.all([collectCluster(oc, lab.env, writer), lab.plan.collect.mustGather && mustGather(oc, lab, writer)]);
}

async function collectLogBundle(lab: Lab, { stepDir }: FailedStep, writer: EvidenceWriter): Promise<void> {
  const [line] = stepDir ? await lastLineOf(stepDir, STEP_LOG, /Bootstrap gather logs captured here/) : [];
  const gathered = line && gatheredBundleIn(line.text);
  if (gathered) return writer.saveFile(LOG_BUNDLE, resolve(lab.plan.dir, gathered));
  if (!lab.plan.collect.gatherBootstrap) return;
  if (lab.offline) return writer.missing(LOG_BUNDLE, "rerack is offline");
  const [installer, folder] = [lab.findTool(INSTALLER), planFolder(lab.plan, lab.workDir)];
  if (!installer || !folder) return writer.missing(LOG_BUNDLE, "gather bootstrap needs the installer and its folder");
  if (readConfigs(folder).agent) return writer.missing(LOG_BUNDLE, "an agent install has agent-gather instead");
  await gatherBootstrap(installer, folder, lab, writer);
}
