import type { Host, Plan } from "./plan.ts";
import type { ConfigReading, Product } from "./product.ts";
import type { Secrets } from "./secrets.ts";
import type { HostKeyChange, Ssh } from "./ssh.ts";

/** What a release gives the steps. */
export interface ReleaseTools {
  variables: Record<string, string>;
  /** Its programs come before all others. */
  binDir?: string;
}

/** What a run's lock on its hosts gives the steps. */
export interface LabLock {
  variables: Record<string, string>;
  confirm(): Promise<void>;
  safeSeconds(): number;
}

/**
 * A plan's hosts, connections and secrets, which checks, steps and capture all work with. It shows one moment: `at`
 * and `readConfigs` give a later one, with the same connections and secrets.
 */
export interface Lab {
  plan: Plan;
  /** The plan's hosts, followed by those that only configs and inventories name. Never act on the latter. */
  knownHosts: Host[];
  /** Those that apply to the plan. */
  products: Product[];
  allProducts: Product[];
  ssh: Ssh;
  secrets: Secrets;
  /** The environment for child processes, with the attempt's variables. */
  env: Record<string, string>;
  /** Contact nothing. */
  offline: boolean;
  /** A person is at the terminal and can answer prompts. */
  readonly attended: boolean;
  /** `RERACK_HOME`, which may not exist yet. */
  home: string;
  /** The attempt's work folder, once there is one. */
  workDir?: string;
  /** The absolute path of a program, from the plan's `tools` or PATH. Never a rerack shim. */
  findTool(name: string): string | undefined;
  /** Gathers a fact once for all who ask at this moment. */
  once<Fact>(key: string, gather: () => Promise<Fact>): Promise<Fact>;
  /** Like `once`, but kept for the whole run: for slow facts that no step changes. */
  oncePerRun<Fact>(key: string, gather: () => Promise<Fact>): Promise<Fact>;
  /** The lab now, with the variables of the attempt that has this work folder. */
  at(workDir: string | undefined): Lab;
  /** Learns the hosts and secrets in the products' configs. The lab that it gives knows them, as do all later ones. */
  readConfigs(reading?: ConfigReading): Promise<Lab>;
  /** Every later lab has these programs and variables. */
  useRelease(tools: ReleaseTools): void;
  useLock(lock: LabLock): void;
  /** Call it just before a change to a host. It waits until the run's lock has been renewed, and throws if that is lost. */
  confirmLock(): Promise<void>;
  /** How long the lock is still sure to hold. A process can be suspended between `confirmLock` and the change. */
  lockSafeSeconds(): number;
  onHostKeyChange(listener: (change: HostKeyChange) => void): void;
}
