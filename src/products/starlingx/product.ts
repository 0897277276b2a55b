import type { Product } from "../../model/product.ts";
import { callOf, isPlaybookStep, playbookCalls } from "../ansible/call.ts";
import { awaitsVariables } from "../ansible/inspection.ts";
import { readVariableFile, secretsAmong } from "../ansible/variables.ts";
import { bootstrapsOf, inspectedBootstrap, usesStarlingx } from "./bootstrap.ts";
import { addressesCheck } from "./checks/addresses.ts";
import { controllerChecks } from "./checks/controller.ts";
import { filesCheck } from "./checks/files.ts";
import { passwordCheck } from "./checks/password.ts";
import { proxyCheck } from "./checks/proxy.ts";
import { registriesAnswerCheck, registriesCheck } from "./checks/registries.ts";
import { subnetsCheck } from "./checks/subnets.ts";
import { systemCheck } from "./checks/system.ts";
import { HOST_ITEMS, watchTarget } from "./evidence.ts";
import { unlockStep } from "./unlock.ts";

export const starlingxProduct: Product = {
  name: "starlingx",
  stepKinds: [unlockStep],
  appliesTo: usesStarlingx,
  async readConfigs(lab) {
    const { inspected } = lab.plan;
    const calls = playbookCalls(lab).filter((call) => !awaitsVariables(call));
    const found = await Promise.all(calls.map((call) => bootstrapsOf(call, lab)));
    const bootstraps = inspected ? [inspectedBootstrap(inspected)] : found.flat();
    return {
      hosts: bootstraps.flatMap(({ host }) => host ?? []),
      secrets: bootstraps.flatMap(({ files }) => files).flatMap((file) => secretsAmong(readVariableFile(file).values)),
    };
  },
  checks: [
    filesCheck,
    systemCheck,
    subnetsCheck,
    addressesCheck,
    passwordCheck,
    registriesCheck,
    proxyCheck,
    registriesAnswerCheck,
    ...controllerChecks,
  ],
  async watch(step, lab) {
    const bootstraps = isPlaybookStep(step) ? await bootstrapsOf(callOf(step, lab), lab) : [];
    return bootstraps.flatMap(({ host }) => (host ? [watchTarget(host)] : []));
  },
  evidence: () => ({ hostItems: () => HOST_ITEMS }),
};
