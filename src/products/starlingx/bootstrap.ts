// Finds the runs of StarlingX's bootstrap playbook in a plan, and the override files of each controller.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { readSmallFile } from "../../files/small-file.ts";
import type { Lab } from "../../model/lab.ts";
import { allSteps, type Host, type Plan } from "../../model/plan.ts";
import { type PlaybookArguments, valuesOf } from "../ansible/arguments.ts";
import { argumentsOf, isPlaybookStep, type PlaybookCall } from "../ansible/call.ts";
import { expandPath } from "../ansible/config-file.ts";
import { inspect } from "../ansible/inspection.ts";
import { loginOf, targetsOf } from "../ansible/logins.ts";
import { extraVariables, readVariableFile } from "../ansible/variables.ts";
import { Overrides, USUAL_DEFAULTS } from "./overrides.ts";

const DEFAULTS_FILE = "host_vars/bootstrap/default.yml";
const TYPICAL_KEY =
  /(?:^|[{,])\s*["']?(system_mode|external_oam_\w+|docker_registries|management_subnet|distributed_cloud_role)["']? *:/m;

/** One controller's bootstrap. */
export interface Bootstrap {
  /** As the inventory names it. */
  name: string;
  /** Absent where there is no known way to log in. */
  host?: Host;
  /** Where the playbook looks for override files. */
  folder: string;
  /** The override files that exist, the strongest last. */
  files: string[];
  overrides: Overrides;
  /** The keys of `docker_registries` in the installed playbook's defaults. */
  defaultRegistries: string[];
}

export function usesStarlingx(plan: Plan): boolean {
  if (plan.inspected) return isOverrideFile(plan.inspected);
  return allSteps(plan).some((step) => isPlaybookStep(step) && bootstrapPlaybook(argumentsOf(step), plan.dir));
}

export function bootstrapPlaybook(args: PlaybookArguments, cwd: string): string | undefined {
  const namesFolder = valuesOf(args, "--extra-vars").some((given) => given.includes("override_files_dir"));
  const isStarlingx = (path: string): boolean =>
    namesFolder || /\/(stx-ansible|playbookconfig)\//.test(path) || existsSync(join(dirname(path), DEFAULTS_FILE));
  const paths = args.playbooks.map((playbook) => resolve(cwd, playbook));
  return paths.find((path) => basename(path) === "bootstrap.yml" && isStarlingx(path));
}

// By its looks, so that a file with a syntax error still counts. A plan has `steps`, and a playbook `hosts`.
function isOverrideFile(path: string): boolean {
  const text = readSmallFile(path)?.replace(/\r\n?/g, "\n") ?? "";
  if (/^["']?(steps|apiVersion)["']? *:|^[- ]+hosts *:/m.test(text)) return false;
  return TYPICAL_KEY.test(text) || (basename(path) === "localhost.yml" && text !== "");
}

function candidatesIn(folder: string, name: string): string[] {
  return ["secrets", `${name}_secrets`, "site", name].map((stem) => join(folder, `${stem}.yml`));
}

/** For `rerack check FILE`: that file, over those beside it that the playbook would load as well. */
export function inspectedBootstrap(file: string): Bootstrap {
  const folder = dirname(file);
  const name = basename(file).replace(/\.ya?ml$/, "");
  const beside = candidatesIn(folder, name).filter((path) => path !== file && !path.endsWith(`/${name}.yml`));
  const files = [
    ...beside.filter((path) => (path.endsWith("secrets.yml") ? existsSync(path) : isOverrideFile(path))),
    file,
  ];
  const overrides = new Overrides(USUAL_DEFAULTS, files.map(readVariableFile));
  return { name, folder, files, overrides, defaultRegistries: [] };
}

/** Empty for a call of another playbook. */
export async function bootstrapsOf(call: PlaybookCall, lab: Lab): Promise<Bootstrap[]> {
  const playbook = bootstrapPlaybook(call.args, call.cwd);
  if (!playbook) return [];
  const { loaded, error } = await inspect(call, lab);
  const extra = extraVariables(call);
  const installed = readVariableFile(join(dirname(playbook), DEFAULTS_FILE));
  const defaults = installed.values ? installed : USUAL_DEFAULTS;
  const givenFolder = new Overrides({ values: {} }, extra).text("override_files_dir");

  const describe = (name: string, host: Host | undefined, written = givenFolder ?? "~"): Bootstrap => {
    // The task that looks for the files runs in the playbook's folder.
    const folder = expandPath(written, dirname(playbook), call.env);
    const files = candidatesIn(folder, name).filter(existsSync);
    const overrides = new Overrides(defaults, [...files.map(readVariableFile), ...extra]);
    const defaultRegistries = Object.keys(defaults.values?.docker_registries ?? {});
    return { name, host, folder, files, overrides, defaultRegistries };
  };
  // The playbook targets all hosts, so the inventory will do where it did not load.
  const controllers = loaded && (error ? loaded.hosts : targetsOf(loaded));
  if (controllers?.length) {
    return controllers.map((host) => describe(host.name, loginOf(host, call), host.variables.override_files_dir));
  }
  // The inventory that is installed on a controller has only localhost.
  return valuesOf(call.args, "--inventory").length === 0 ? [describe("localhost", undefined)] : [];
}
