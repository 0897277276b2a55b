import { allSteps } from "../../model/plan.ts";
import type { Product } from "../../model/product.ts";
import { INSTALLER, planFolder } from "./call.ts";
import { openshiftChecks } from "./checks/index.ts";
import { kubeconfigIn } from "./cluster/kubeconfig.ts";
import { readOpenshiftConfigs } from "./config/facts.ts";
import { isOpenshiftInput } from "./config/files.ts";
import { approveCsrsStep } from "./csr/step.ts";
import { openshiftEvidence } from "./evidence/list.ts";
import { clusterHealthStep } from "./health/step.ts";
import { releases } from "./release/lazy.ts";
import { expiredCertificates } from "./resume-obstacle.ts";
import { openshiftSettings } from "./settings.ts";
import { installerStep } from "./step.ts";
import { watchTargets } from "./watch.ts";
import { wipeImageStep } from "./wipe-image/step.ts";
import { leaveOut, withoutCheck } from "./without.ts";
import { installerWrapper } from "./wrapper.ts";

const DOWNLOADS = "https://mirror.openshift.com/pub/openshift-v4/clients/ocp/";
const stepKinds = [installerStep, approveCsrsStep, clusterHealthStep];

export const openshiftProduct: Product = {
  name: "openshift",
  // Any product's hosts may be wiped from CoreOS, so that step alone makes no OpenShift plan.
  stepKinds: [...stepKinds, wipeImageStep],
  wrapper: installerWrapper,
  settings: openshiftSettings,
  toolHints: {
    [INSTALLER]: `Name a release with --release, or download openshift-install-linux.tar.gz for your release from ${DOWNLOADS}`,
    oc: `Download openshift-client-linux.tar.gz from ${DOWNLOADS}`,
  },
  appliesTo: (plan) =>
    plan.inspected
      ? isOpenshiftInput(plan.inspected)
      : allSteps(plan).some(({ kind }) => stepKinds.some(({ key }) => key === kind)),
  readConfigs: readOpenshiftConfigs,
  releases,
  checks: [...openshiftChecks, withoutCheck],
  leaveOut,
  resumeObstacle: expiredCertificates,
  watch: watchTargets,
  evidence: openshiftEvidence,
  variables(plan, workDir): Record<string, string> {
    const folder = plan.wrapped ? undefined : planFolder(plan, workDir);
    return folder ? { KUBECONFIG: kubeconfigIn(folder) } : {};
  },
};
