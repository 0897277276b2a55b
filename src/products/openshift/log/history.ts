import { readEntries } from "./entries.ts";

/** What an install folder's log says of the installs made from it. All but `generatedAt` is of the latest one. */
export interface FolderHistory {
  /** Each time that files to boot from were made. */
  generatedAt: number[];
  /** When a wait last found anything unfinished. */
  waitedAt?: number;
  /** When a wait last saw an install under way, which a finished cluster never shows, even while it boots. */
  installingAt?: number;
  isBootstrapped: boolean;
}

const GENERATED =
  /^((Ignition-Configs|Single-Node-Ignition-Config|Config-Image|PXE boot artifacts) created in|Generated .*ISO at|Creating infrastructure resources)/;
// The asset's own debug line stays the same where the closing words change. Only a call that fails takes it back.
const GENERATING = /^Generating Agent (Installer )?(ISO|PXE Files|Config ISO)\.{3}$/;
const INSTALLING = /^(Bootstrap status: progressing|Cluster installation in progress)/;
const BOOTSTRAPPED = /^Bootstrap (status:|configMap status is) complete/;
const WAITED = /^(Still waiting for|Waiting for cluster install to initialize|Agent Rest API Initialized)/;

export async function readHistory(logFile: string): Promise<FolderHistory> {
  let history: FolderHistory = { generatedAt: [], isBootstrapped: false };
  let beforeCall = history;
  let isImageBegun = false;
  for await (const { message, time, level } of readEntries(logFile)) {
    if (message.startsWith("OpenShift Installer ")) isImageBegun = false;
    else if (isImageBegun) {
      if (level === "fatal") history = beforeCall;
    } else if (GENERATED.test(message) || GENERATING.test(message)) {
      [beforeCall, isImageBegun] = [history, GENERATING.test(message)];
      history = { generatedAt: [...history.generatedAt, time], isBootstrapped: false };
    } else if (BOOTSTRAPPED.test(message)) history.isBootstrapped = true;
    else if (INSTALLING.test(message)) history.installingAt = history.waitedAt = time;
    else if (WAITED.test(message)) history.waitedAt = time;
  }
  return history;
}
