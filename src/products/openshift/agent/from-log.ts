import type { LogEntry } from "../log/entries.ts";
import { validationIn } from "../log/messages.ts";
import { type AgentHost, type AgentState, isValidating, type Validation, WRONG_BOOT_ORDER } from "./state.ts";
import { topicOf } from "./topics.ts";

const CLUSTER_STATUSES: [RegExp, string][] = [
  [/^Cluster is not ready for install/, "insufficient"],
  [/^User input is required/, "pending-for-input"],
  [/^Cluster is ready for install/, "ready"],
  [/^Preparing cluster for installation/, "preparing-for-installation"],
  [/^Cluster installation in progress/, "installing"],
  [/^Cluster has hosts requiring user input/, WRONG_BOOT_ORDER],
  [/^Cluster has hosts in error/, "error"],
  [/^Finalizing cluster installation|^(cluster b|B)ootstrap is complete/, "finalizing"],
];

/** What an agent wait's log tells of the hosts. It says each thing once, and loses events that come close together. */
export class AgentLog {
  readonly state: AgentState = { info: "", failing: [], hosts: [] };
  /** The installer has looked for the service, and has never found it. */
  isSearching = false;

  read(entry: LogEntry): void {
    const { message } = entry;
    if (/^Agent Rest API never initialized|^Waiting for cluster install to initialize/.test(message))
      this.isSearching = true;
    else if (/^(Agent Rest|Bootstrap Kube) API Initialized/.test(message)) this.isSearching = false;
    const status = CLUSTER_STATUSES.find(([words]) => words.test(message))?.[1];
    if (status) this.enter(status);
    const validation = validationIn(entry);
    if (validation) this.readValidation(validation);
    else this.readHostEvent(message);
  }

  private readValidation(validation: { host?: string; text: string; fails: boolean }): void {
    const subject = validation.host ? this.host(validation.host) : this.state;
    const news = { message: validation.text };
    subject.failing = subject.failing.filter((old) => keyOf(old) !== keyOf(news));
    if (validation.fails) subject.failing.push(news);
    if (validation.fails && validation.host && isValidating(this.state.status)) subject.status = "insufficient";
  }

  private enter(status: string): void {
    this.state.status = status;
    this.isSearching = false;
    if (isValidating(status) || status === "error" || status === WRONG_BOOT_ORDER) return;
    this.state.failing = [];
    for (const host of this.state.hosts) {
      host.failing = [];
      if (host.status !== "error") host.status = status === "ready" ? "known" : "installing";
    }
  }

  private readHostEvent(message: string): void {
    const [, name, news = ""] = /^Host:? ([^\s:,]+)[:,]? (.*)/s.exec(message) ?? [];
    if (!name) return;
    const [, status, info = ""] = /^updated status from \S+ to "?([\w-]+)"?(?: \((.*)\))?/s.exec(news) ?? [];
    const [, stage, stageInfo] = /^reached installation stage ([^:]+)(?:: (.*))?/s.exec(news) ?? [];
    if (status) Object.assign(this.host(name), { status, info }, status === "known" && { failing: [] });
    else if (stage === "Failed") Object.assign(this.host(name), { status: "error", info: stageInfo ?? stage });
    else if (stage) Object.assign(this.host(name), { status: "installing-in-progress", stage, stageInfo });
    else if (news.startsWith("Expected the host to boot from disk"))
      Object.assign(this.host(name), { status: WRONG_BOOT_ORDER, info: news });
  }

  private host(name: string): AgentHost {
    const known = this.state.hosts.find((host) => host.name === name);
    if (known) return known;
    const host = { name, status: "discovering", info: "", failing: [], addresses: [] };
    this.state.hosts.push(host);
    return host;
  }
}

/** The same for a complaint and its all-clear. Each of the cluster's names has a validation of its own. */
function keyOf(validation: Validation): string {
  const { name } = topicOf(validation);
  return name === "dns" ? `dns ${/\b(api-int|api|apps)\./.exec(validation.message)?.[1]}` : name;
}
