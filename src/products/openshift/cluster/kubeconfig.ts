import { join, resolve } from "node:path";
import type { Lab } from "../../../model/lab.ts";
import { installerSteps, planFolder } from "../call.ts";

export function kubeconfigIn(folder: string): string {
  return join(folder, "auth", "kubeconfig");
}

/** That of the plan's own install. Only a plan that never runs the installer takes the caller's. */
export function kubeconfigFor({ plan, workDir, env }: Lab): string | undefined {
  if (installerSteps(plan).length === 0) return env.KUBECONFIG ? resolve(plan.dir, env.KUBECONFIG) : undefined;
  const folder = planFolder(plan, workDir);
  return folder && kubeconfigIn(folder);
}
