import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, pass, skip, softened, warn } from "../../../checks/verdicts.ts";
import { formatDuration } from "../../../formats/units.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import { LOG_FILE } from "../call.ts";
import { type Expiry, earliestExpiry } from "../config/certificates.ts";
import { assetNames, type InstallerState } from "../config/state-file.ts";
import { type Install, installOf, readsConfigs } from "./install.ts";
import { mayYetChange, postponed } from "./schedule.ts";

const NEW_FOLDER = "Use a new, empty folder. `rm -rf DIR/*` leaves the hidden state file behind.";
/** Logged only where there is no state file to take the password, and the keys, from. */
const NEW_KEYS = "Generating Kubeadmin Password...";
const OUTPUTS = ["auth", "manifests", "openshift", "cluster-manifests", "metadata.json", "bootstrap.ign"];
/** No install brings up its control plane, which renews the certificates, in much less. */
const INSTALL_SECONDS = 3600;
/** OpenShift's documentation asks for Ignition configs to be used in the first half of their day. */
const FRESH_SECONDS = 12 * 3600;

export const installFolderCheck: Check = {
  id: "openshift-install-folder",
  summary: "The install folder holds no hidden state of an earlier install",
  stage: "input",
  async probes(lab, trigger) {
    const install = await installOf(lab);
    if (!install?.configs.folder || !readsConfigs(install)) return [];
    // A step of the user's may clear a folder that the plan names, but the assets are copied before any step.
    const mayBeCleared = install.configs.folder !== lab.plan.assets && mayYetChange(lab, trigger, install.firstStep);
    return [{ run: async () => (mayBeCleared ? postponed(judgeFolder(install)) : judgeFolder(install)) }];
  },
};

export const certificatesCheck: Check = {
  id: "openshift-certificates",
  summary: "The certificates in the Ignition configs outlast the install",
  stage: "input",
  async probes(lab, trigger) {
    const install = await installOf(lab);
    const folder = install?.configs.folder;
    if (!install || !folder) return [];
    let expiry: Expiry | undefined;
    try {
      expiry = earliestExpiry(folder, install.configs.state);
    } catch {
      return [{ run: async () => skip(`The bootstrap Ignition config in ${folder} cannot be read as JSON.`) }];
    }
    if (!expiry) return [];
    const verdict = judgeExpiry(expiry, install, Date.now());
    return [{ run: async () => (mayYetChange(lab, trigger, install.firstStep) ? postponed(verdict) : verdict) }];
  },
};

function judgeFolder({ configs, calls }: Install): Verdict {
  const { folder = "", state, installFile } = configs;
  if (!state) return pass("The folder holds no state of an earlier install.");
  const place = { file: state.file };
  if (!state.assets)
    return fail("The installer's state file is damaged, and the installer stops at it.", NEW_FOLDER, place);
  const stage = stageOf(state);
  if (stage === "config") return pass("The folder holds no keys of an earlier install.");

  const hasOutputs = OUTPUTS.some((name) => existsSync(join(folder, name)));
  if (installFile || !hasOutputs) {
    const verdict = fail(
      "The folder holds the hidden state of an earlier install. The installer would reuse its certificates and password, and take the old cluster for the new one.",
      NEW_FOLDER,
      place,
    );
    // No host can have booted from keys that only ever went into manifests.
    return stage === "manifests" ? softened(verdict) : verdict;
  }
  if (logSays(folder, "Install complete!")) {
    const judge = calls.length > 0 ? fail : warn;
    return judge("A cluster was already installed from this folder. Its keys would be used again.", NEW_FOLDER, place);
  }
  return pass("The folder holds an install that is being prepared or is under way.");
}

/** How far the installer got. A state of unknown form counts as a used one. */
function stageOf(state: InstallerState): "config" | "manifests" | "bootable" {
  const has = (pattern: RegExp): boolean => assetNames(state).some((name) => pattern.test(name));
  if (!has(/InstallConfig$|AgentConfig$/) || has(/^\*(kubeconfig\.(Agent)?AdminClient|bootstrap\.|image\.)/))
    return "bootable";
  return has(/^\*(tls|password)\./) ? "manifests" : "config";
}

function judgeExpiry({ file, name, at }: Expiry, install: Install, now: number): Verdict {
  const left = (at.getTime() - now) / 1000;
  if (left > FRESH_SECONDS) return pass(`The first certificate expires in ${formatDuration(left)}.`);
  const { folder = "", installFile } = install.configs;
  if (!installFile && !install.calls.some(({ action }) => action !== "wait") && isBootstrapped(folder)) {
    return pass("The bootstrap is over, so the cluster renews its own certificates.");
  }
  const fix = "Make the Ignition configs again in a new, empty folder, and boot the hosts from those.";
  const message =
    left <= 0
      ? `The certificate ${name} expired ${formatDuration(-left)} ago, so a bootstrap from it cannot finish.`
      : `The certificate ${name} expires in ${formatDuration(left)}, and the install must be over by then.`;
  // An install under way may need only minutes more, and one that is awaited as a whole may be past its bootstrap.
  const awaitsBootstrap = install.calls[0]?.target === "bootstrap-complete";
  const isCertain = install.purpose === "wait" ? left <= 0 && awaitsBootstrap : left < INSTALL_SECONDS;
  return (isCertain ? fail : warn)(message, fix, { file });
}

function isBootstrapped(folder: string): boolean {
  return logSays(folder, "It is now safe to remove the bootstrap resources", "Install complete!");
}

/** The log outlives `destroy cluster`, so only what follows the making of the folder's present keys counts. */
function logSays(folder: string, ...phrases: string[]): boolean {
  try {
    const log = readFileSync(join(folder, LOG_FILE));
    const keysMadeAt = Math.max(0, log.lastIndexOf(NEW_KEYS));
    return phrases.some((phrase) => log.includes(phrase, keysMadeAt));
  } catch {
    return false;
  }
}
