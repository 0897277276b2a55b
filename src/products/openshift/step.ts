import * as z from "zod";
import { argumentList } from "../../formats/schema-parts.ts";
import { quoteCommand } from "../../formats/text.ts";
import type { StepKind } from "../../model/step.ts";
import { argumentsFor, INSTALLER, type InstallerConfig, parseInstallerCall } from "./call.ts";
import { carriesManifests } from "./node-ip-hint.ts";
import { WAIT_EXIT_CODES } from "./repeat.ts";
import { runInstaller } from "./run-installer.ts";
import { settingsOf } from "./settings.ts";

const WAIT_SECONDS = 3 * 3600;
// The installer's SSH has no timeout of its own.
const GATHER_SECONDS = 20 * 60;

export const installerStep: StepKind<InstallerConfig> = {
  key: INSTALLER,
  summary: "Runs openshift-install in the attempt's work folder, and follows its debug log.",
  schema: z.strictObject({ [INSTALLER]: argumentList }),
  takesArguments: true,
  title: (config) => [INSTALLER, ...parseInstallerCall(config[INSTALLER]).words].join(" "),
  tools: () => [INSTALLER],
  run: runInstaller,

  traits(config) {
    const { action, dir } = parseInstallerCall(config[INSTALLER]);
    return {
      runsInstaller: true,
      bootsNodes: action === "create-cluster",
      awaitsNodes: action === "wait",
      writesOutsideWorkDir: dir !== undefined,
    };
  },

  defaultTimeoutSeconds(config) {
    const { action } = parseInstallerCall(config[INSTALLER]);
    if (action === "gather") return GATHER_SECONDS;
    return action === "wait" || action === "create-cluster" ? WAIT_SECONDS : undefined;
  },

  async preview({ config }, { plan, workDir }) {
    const args = config[INSTALLER];
    const hasHint = settingsOf(plan).nodeIpHint && carriesManifests(parseInstallerCall(args));
    const command = quoteCommand([INSTALLER, ...argumentsFor(args, plan, workDir ?? "WORK_DIR")]);
    return [...(hasHint ? ["add the node IP hint to the manifests"] : []), command];
  },

  canRepeat(config, { outcome, timedOut }) {
    if (timedOut || outcome.exitCode === 0) return false;
    const { action } = parseInstallerCall(config[INSTALLER]);
    return action !== "create-cluster" || WAIT_EXIT_CODES.includes(outcome.exitCode ?? 0);
  },
};
