// One `--syntax-check` call, with plugins/cache/rerack_inspect.py in it, gives the facts for all checks.
import type { Lab } from "../../model/lab.ts";
import { awaitsAttempt } from "../../model/plan.ts";
import { runProgram } from "../../process/run-program.ts";
import { formatArguments, type Option, type OptionName } from "./arguments.ts";
import { type PlaybookCall, TOOL } from "./call.ts";
import { inputPaths, inventoryPaths, isDynamic, isPipe } from "./inputs.ts";
import { type LoadError, readLoadError } from "./load-error.ts";
import { isPromptIdentity, passwordPrompts } from "./password-prompts.ts";
import { reportOf } from "./running.ts";

export const INSPECTION_SECONDS = 180;
const MARK = "RERACK-INSPECTION ";
const DROPPED: OptionName[] = ["--ask-pass", "--ask-become-pass", "--ask-vault-pass", "--verbose", "--flush-cache"];

interface Placed {
  file?: string;
  line?: number;
}

interface InspectedPlay extends Placed {
  name: string;
  pattern: string;
  hosts: string[];
  /** Some task runs with `become` on these hosts, under no condition. */
  becomes: boolean;
  addsHosts: boolean;
  /** How many it lists. Null where it includes more as it runs. */
  tasks: number | null;
  /** The entries of `vars_files` that name no file. */
  missingFiles: string[];
  prompts: (Placed & { kind: "variable" | "pause"; name: string })[];
}

export interface InspectedHost {
  name: string;
  /** The localhost that is in no inventory. */
  implicit: boolean;
  /** Its connection variables, templated. */
  variables: Record<string, string>;
  /** Those whose value only the run can work out. */
  unresolved: string[];
  /** Of the first play that targets it, with the command line's and ansible.cfg's as defaults. */
  keywords: Record<string, string>;
}

/** What Ansible had loaded when it ended. After an error, that may be the inventory alone. */
export interface Loaded {
  version: string;
  /** What `--version` prints. Null before Ansible 2.8. */
  about: string | null;
  plays: InspectedPlay[];
  hosts: InspectedHost[];
  /** Names and values of the variables that might be secrets. */
  secrets: [string, string][];
  /** Hosts beside the plays' own that the run has worked on: those of add_host, and delegates that failed. */
  involved?: string[];
}

export interface Inspection {
  /** Why Ansible could not be asked, or could not tell. */
  obstacle?: string;
  error?: LoadError;
  loaded?: Loaded;
  /** Why nothing is `loaded`, though Ansible got that far. */
  problem?: string;
  /** Offline, a dynamic inventory was left out. */
  partialInventory?: boolean;
  stderr: string;
}

/** Once the call has run, it has said all this itself. */
export async function inspect(call: PlaybookCall, lab: Lab): Promise<Inspection> {
  const loaded = call.step && (await reportOf(call.step, lab)).loaded;
  if (loaded) return { loaded, stderr: "" };
  return lab.once(`ansible ${JSON.stringify([call.words, call.step?.env])}`, () => askAnsible(call, lab));
}

export function awaitsVariables({ words, step }: PlaybookCall): boolean {
  const settings = Object.entries(step?.env ?? {}).filter(([name]) => name.startsWith("ANSIBLE_"));
  return [...words, ...settings.map(([, value]) => value)].some(awaitsAttempt);
}

async function askAnsible(call: PlaybookCall, lab: Lab): Promise<Inspection> {
  const program = lab.findTool(TOOL);
  if (!program) return { obstacle: `${TOOL} is not installed`, stderr: "" };
  if (inputPaths(call).some(isPipe)) return { obstacle: "an input is a pipe, which can be read only once", stderr: "" };

  const partialInventory = lab.offline && inventoryPaths(call).some(isDynamic);
  const isKept = ({ name, value = "" }: Option): boolean =>
    !DROPPED.some((dropped) => dropped === name) &&
    !(name === "--vault-id" && isPromptIdentity(value)) &&
    !(name === "--limit" && partialInventory);
  const words = formatArguments(call.args.options.filter(isKept), call.args.playbooks);
  const { exitCode, stdout, stderr, timedOut } = await runProgram([program, "--syntax-check", ...words], {
    cwd: call.cwd,
    env: { ...call.env, ...quietEnv(call), ...(partialInventory ? STATIC_INVENTORY_ENV : {}) },
    timeoutSeconds: INSPECTION_SECONDS,
  });
  const inspection = { ...readDescription(stdout), partialInventory, stderr };
  if (exitCode === 0) return inspection;
  const error = readLoadError(stderr);
  if (!error) {
    const how = timedOut ? `took over ${INSPECTION_SECONDS}s` : `ended without a reason (exit code ${exitCode})`;
    return { ...inspection, obstacle: `${TOOL} --syntax-check ${how}` };
  }
  const isLocked = /vault|decrypt/i.test(error.message) && passwordPrompts(call).includes("--ask-vault-pass");
  return isLocked ? { ...inspection, obstacle: "the vault password is not known yet" } : { ...inspection, error };
}

const STATIC_INVENTORY_ENV = {
  ANSIBLE_INVENTORY_ENABLED: "host_list,yaml,ini",
  ANSIBLE_INVENTORY_UNPARSED_FAILED: "0",
  ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED: "0",
};

/** No prompt, and no trace in the user's log or caches. */
function quietEnv({ config }: PlaybookCall): Record<string, string> {
  const identities = config.get("ANSIBLE_VAULT_IDENTITY_LIST", "defaults.vault_identity_list")?.split(",") ?? [];
  const silent = identities.filter((identity) => !isPromptIdentity(identity));
  return {
    ANSIBLE_CACHE_PLUGINS: config.pluginPath("cache"),
    ANSIBLE_CACHE_PLUGIN: "rerack_inspect",
    ANSIBLE_INVENTORY_CACHE_PLUGIN: "memory",
    ANSIBLE_LOG_PATH: "/dev/null",
    ANSIBLE_VERBOSITY: "0",
    ANSIBLE_ASK_VAULT_PASS: "0",
    ANSIBLE_HOST_PATTERN_MISMATCH: "ignore",
    ...(silent.length < identities.length ? { ANSIBLE_VAULT_IDENTITY_LIST: silent.join(",") } : {}),
  };
}

function readDescription(stdout: string): Pick<Inspection, "loaded" | "problem"> {
  const line = stdout.split("\n").find((line) => line.startsWith(MARK));
  try {
    const loaded: Loaded | { problem: string } = JSON.parse(line?.slice(MARK.length) ?? "");
    return "problem" in loaded ? loaded : { loaded };
  } catch {
    return {};
  }
}
