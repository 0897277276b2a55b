import type { Host, Plan } from "./plan.ts";
import type { Secrets } from "./secrets.ts";
import type { Ssh } from "./ssh.ts";

/** What checks, steps and capture all work with. The engine makes a new one each time. */
export interface Lab {
  plan: Plan;
  /** The plan's hosts, followed by those that only configs and inventories name. Never act on the latter. */
  knownHosts: Host[];
  ssh: Ssh;
  secrets: Secrets;
  /** The environment for child processes, with the attempt's variables. */
  env: Record<string, string>;
  /** Contact nothing. */
  offline: boolean;
  /** A person is at the terminal and can answer prompts. */
  attended: boolean;
  /** `RERACK_HOME`, which may not exist yet. */
  home: string;
  /** The attempt's work folder, once there is one. */
  workDir?: string;
  /** The absolute path of a program, from the plan's `tools` or PATH. Never a rerack shim. */
  findTool(name: string): string | undefined;
  /** Gathers a fact once for all who ask this lab for it. */
  once<Fact>(key: string, gather: () => Promise<Fact>): Promise<Fact>;
  /** Like `once`, but kept for the whole run: for slow facts that no step changes. */
  oncePerRun<Fact>(key: string, gather: () => Promise<Fact>): Promise<Fact>;
}
