import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FileError, isMapping, type Problem, readYamlFile } from "../../../formats/yaml/file.ts";
import { STATE_FILE } from "../call.ts";
import { Field } from "./field.ts";
import { assetPart, type InstallerState, readState } from "./state-file.ts";

export const INSTALL_CONFIG = "install-config.yaml";
export const AGENT_CONFIG = "agent-config.yaml";
/** For `oc adm node-image`. Its `hosts` are like agent-config's. */
export const NODES_CONFIG = "nodes-config.yaml";
export const BOOTSTRAP_IGNITIONS = ["bootstrap.ign", "bootstrap-in-place-for-live-iso.ign"];

/** The configs of one install, from their files or, once the installer has consumed those, from its state. */
export interface Configs {
  /** Absent where one file was named. */
  folder?: string;
  installFile?: string;
  agentFile?: string;
  install?: Field;
  agent?: Field;
  state?: InstallerState;
  /** Why a file could not be read. */
  problems: Problem[];
}

/** Reads an install folder, or one config and its sibling. Never throws. */
export function readConfigs(path: string): Configs {
  const folder = isFile(path) ? undefined : path;
  const [installFile, agentFile] = (
    folder ? [INSTALL_CONFIG, AGENT_CONFIG].map((name) => join(path, name)) : pairOf(path)
  ).map((file) => (file && existsSync(file) ? file : undefined));
  const state = folder ? readState(folder) : undefined;
  const problems: Problem[] = [];
  const load = (file: string | undefined, ...assets: string[]): Field | undefined => {
    if (!file) return state && assets.map((asset) => assetPart(state, asset, "config")).find((part) => part.isSet);
    try {
      return readConfig(file);
    } catch (error) {
      problems.push(
        ...(error instanceof FileError ? error.problems : [{ file, message: "it cannot be read as YAML." }]),
      );
      return undefined;
    }
  };
  const install = load(installFile, "*installconfig.InstallConfig", "*agent.OptionalInstallConfig");
  const agent = load(agentFile, "*agentconfig.AgentConfig");
  return { folder, installFile, agentFile, install, agent, state, problems };
}

/** Throws `FileError`. */
export function readConfig(file: string): Field {
  const yaml = readYamlFile(file);
  if (isMapping(yaml.value)) return new Field(yaml, yaml.value);
  const found = yaml.value === null ? "the file is empty" : "the file holds no `key: value` lines";
  throw new FileError([{ file, line: 1, message: `${found}. Is it the right one?` }]);
}

/** Whether the path is an install folder, an install-config or an agent-config, by its name or its content. */
export function isOpenshiftInput(path: string): boolean {
  if (isFile(path)) return kindOf(path) !== undefined;
  return [INSTALL_CONFIG, AGENT_CONFIG, STATE_FILE, ...BOOTSTRAP_IGNITIONS].some((name) =>
    existsSync(join(path, name)),
  );
}

function pairOf(file: string): (string | undefined)[] {
  const sibling = (from: string, to: string): string | undefined =>
    basename(file).includes(from) ? join(dirname(file), basename(file).replace(from, to)) : undefined;
  if (kindOf(file) === "agent") return [sibling("agent-config", "install-config"), file];
  return [file, sibling("install-config", "agent-config")];
}

function kindOf(file: string): "install" | "agent" | undefined {
  const names = basename(file).match(/(install|agent)(?=-config)/g);
  const byName = names ? (names.at(-1) === "agent" ? "agent" : "install") : undefined;
  try {
    const yaml = readYamlFile(file);
    // A playbook or a plan may well be called `make-install-config.yml`.
    if (Array.isArray(yaml.value)) return [INSTALL_CONFIG, AGENT_CONFIG].includes(basename(file)) ? byName : undefined;
    const root = new Field(yaml, yaml.value);
    if (root.get("steps").isSet) return undefined;
    if (root.get("kind").text === "AgentConfig" || root.get("rendezvousIP").isSet) return "agent";
    const marks = ["apiVersion", "baseDomain", "pullSecret", "controlPlane"].filter((key) => root.get(key).isSet);
    return byName ?? (marks.length >= 2 ? "install" : undefined);
  } catch {
    return byName;
  }
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}
