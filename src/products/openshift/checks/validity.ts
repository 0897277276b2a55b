import { existsSync } from "node:fs";
import { join } from "node:path";
import { fail, orPass, pass, skip, softened, warn } from "../../../checks/verdicts.ts";
import { lastLine } from "../../../formats/last-line.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import type { Place } from "../../../model/plan.ts";
import type { Field } from "../config/field.ts";
import { BOOTSTRAP_IGNITIONS, INSTALL_CONFIG } from "../config/files.ts";
import { applyRules } from "./config-check.ts";
import { identityRules } from "./host-entries.ts";
import { type Cluster, clusterOf, type Install, installOf, readsConfigs } from "./install.ts";
import { askInstaller, installerSeconds } from "./installer.ts";
import { isRejection, parseRemarks } from "./installer-errors.ts";
import { plainFieldRules } from "./plain-fields.ts";
import { agentFields, plainHostRules, rootDevices } from "./plain-hosts.ts";
import { plainNetworkRules } from "./plain-networks.ts";
import { INSTALL_FIELDS, unknownFields } from "./unknown-fields.ts";

const PLAIN_RULES = [...plainFieldRules, ...plainNetworkRules, ...plainHostRules];

export const readableConfigCheck: Check = {
  id: "openshift-config",
  summary: "The configs are there, are valid YAML, and have none of the plain mistakes that every installer rejects",
  stage: "input",
  async probes(lab) {
    const install = await installOf(lab);
    if (!install || !readsConfigs(install)) return [];
    const run = (): Promise<Verdict[]> => judgeConfigs(lab, install);
    return [{ timeoutSeconds: installerSeconds(lab) + 1, run }];
  },
};

export const installerCheck: Check = {
  id: "openshift-installer",
  summary: "Your own openshift-install accepts a copy of the configs",
  stage: "input",
  async probes(lab) {
    const cluster = await clusterOf(lab);
    if (!cluster?.configs.installFile || !readsConfigs(cluster) || cluster.configs.problems.length > 0) return [];
    return [{ timeoutSeconds: installerSeconds(lab) + 1, run: () => installerVerdicts(lab, cluster) }];
  },
};

async function judgeConfigs(lab: Lab, install: Install): Promise<Verdict[]> {
  const { problems, installFile, agentFile } = install.configs;
  // Only the agent installer reads agent-config.
  const unreadable = problems.filter(({ file }) => file !== agentFile || install.method === "agent");
  if (unreadable.length > 0) {
    return unreadable.map(({ message, ...place }) =>
      fail(`The file cannot be read: ${message}`, "Correct the file.", place),
    );
  }
  const cluster = await clusterOf(lab);
  const { agent, folder } = install.configs;
  if (!cluster) return agent && !folder ? judgeLoneAgent(install, agent) : [judgeAbsence(install)];
  if (!installFile) return [pass("The installer has already read the config.")];

  const faults = applyRules(PLAIN_RULES, cluster);
  if (faults.length === 0) return [pass("The configs have no plain mistake.")];
  // The installer has the last word, as its rules change between releases.
  const own = await installerVerdicts(lab, cluster);
  if (own.every(({ status }) => status === "pass" || status === "warn")) return faults.map(softened);
  const said = own.filter(({ status }) => status === "fail").map((verdict) => sameFault(verdict, faults));
  return faults.filter((fault) => !said.includes(fault));
}

/** The installer may name a list where rerack names its first entry, or name no field at all. */
function sameFault({ file, line }: Partial<Place>, faults: Verdict[]): Verdict | undefined {
  const inFile = faults.filter((fault) => fault.file === file);
  if (line === undefined) return inFile.length === 1 ? inFile[0] : undefined;
  return inFile.find((fault) => fault.line === line) ?? inFile.find((fault) => fault.line === line + 1);
}

/** An agent-config without its install-config can be judged only by itself. */
function judgeLoneAgent(install: Install, agent: Field): Verdict[] {
  const faults = applyRules([agentFields, rootDevices, ...identityRules], { ...install, config: agent });
  return [...faults, skip("No install-config lies beside this agent-config, and most checks need both.")];
}

function judgeAbsence({ configs, plan }: Install): Verdict {
  const { folder, state } = configs;
  const holds = (name: string): boolean => folder !== undefined && existsSync(join(folder, name));
  if (state || ["cluster-manifests", ...BOOTSTRAP_IGNITIONS].some(holds)) {
    return skip(`The folder holds what the installer has made, but no ${INSTALL_CONFIG}.`);
  }
  const verdict = fail(
    `There is no ${INSTALL_CONFIG} in ${folder ?? "the work folder"}.`,
    plan.file ? "Put it in the folder that the plan's `assets` names." : "Copy it there, or correct the folder's name.",
  );
  // A wrapped call loses nothing by failing at once by itself.
  return plan.wrapped ? softened(verdict) : verdict;
}

async function installerVerdicts(lab: Lab, cluster: Cluster): Promise<Verdict[]> {
  const result = await askInstaller(lab, cluster);
  if (typeof result === "string") return [skip(result)];
  const { exitCode, stderr, timedOut } = result;
  const [, absent] = /exec: \\?"([\w-]+)\\?": executable file not found/.exec(exitCode === 0 ? "" : stderr) ?? [];
  if (absent) {
    const fix = absent === "nmstatectl" ? "Install the nmstate package." : `Put ${absent} on PATH.`;
    return [fail(`The installer needs ${absent} for these configs, and it is not installed here.`, fix)];
  }
  if (exitCode !== 0 && !isRejection(exitCode, stderr)) {
    const said = lastLine(lab.secrets.redact(stderr));
    return [skip(`The installer gave no verdict: ${timedOut ? "it timed out" : said || `exit ${exitCode}`}`)];
  }
  const unknown = unknownFields(cluster.config, INSTALL_FIELDS).map(
    ({ field }) => `unknown field "${field.path.at(-1)}"`,
  );
  const faults = applyRules(PLAIN_RULES, cluster);
  const verdicts = parseRemarks(stderr, cluster.config, cluster.configs.agent)
    .filter(({ isError, text }) => (isError ? exitCode !== 0 : !unknown.includes(text)))
    .map(({ isError, text, place }) =>
      isError
        ? fail(
            `The installer rejects it: ${lab.secrets.redact(text)}`,
            sameFault(place, faults)?.fix ?? "Correct the config.",
            place,
          )
        : warn(`The installer warns: ${lab.secrets.redact(text)}`, "Correct the config, unless it is meant so.", place),
    );
  if (exitCode !== 0 && verdicts.every(({ status }) => status !== "fail")) {
    const place = { file: cluster.config.place.file };
    verdicts.push(
      fail(
        "The installer rejects the config.",
        "Run `openshift-install create install-config` on a copy to see why.",
        place,
      ),
    );
  }
  return orPass(verdicts, "The installer accepts the configs.");
}
