import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const INSTALLER_STAND_IN = join(import.meta.dirname, "openshift-install");

/**
 * Puts the stand-in first on a sandbox's PATH. With no scenario every call passes at once.
 *
 * A scenario maps a subcommand, such as "agent wait-for install-complete", to a script, or to a list of scripts: one
 * for each call, the last for all further calls. A script's keys act in this order:
 *
 *   at       the stage of a wait at which the script acts; by default the first. Plain waits and `create cluster`:
 *            api, bootstrap, initialize, operators. Agent waits: hosts, validation, bootstrap, initialize.
 *            "start" is before anything is consumed, which is where the scripts of other subcommands act.
 *   say      lines to log, each as "LEVEL: message", in place of the stage's own
 *   until    a command, run until it exits 0. It gets the folder as INSTALL_DIR.
 *   hang     true: never go on
 *   exit     exit with this code
 *   timeout  true: the wait expires, with the stage's own messages and exit code
 *   probe    a command, run once: the wait expires unless it exits 0
 *
 * `instant: true` leaves out all lines of waiting, as when a finished cluster answers. `issuedHoursAgo` backdates new
 * certificates. Beside the subcommands, a scenario may set `api` (the kubeconfig's server; by default a closed port on
 * loopback), `releaseImage`, `architecture`, and `coreos` (the architectures of its stream).
 */
export function useInstaller(box, scenario = {}) {
  const bin = join(box.root, "installer-bin");
  const file = join(box.root, "installer-scenario.json");
  mkdirSync(bin);
  symlinkSync(INSTALLER_STAND_IN, join(bin, "openshift-install"));
  Object.assign(box.env, { PATH: `${bin}${delimiter}${box.env.PATH}`, INSTALLER_SCENARIO: file });
  const installer = {
    path: join(bin, "openshift-install"),
    steer: (next) => writeFileSync(file, JSON.stringify(next)),
    /** Every call so far, as `{name, dir, args, pid, env}`. */
    calls() {
      const lines = existsSync(`${file}.calls`) ? readFileSync(`${file}.calls`, "utf8").split("\n").slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line));
    },
  };
  installer.steer(scenario);
  return installer;
}

export const PULL_SECRET_AUTH = Buffer.from("lab-user:pull-secret-for-tests").toString("base64");

/** A config that the real installer accepts too, and that names nothing beyond loopback. */
export function installConfig(changes = {}) {
  return {
    apiVersion: "v1",
    baseDomain: "localhost",
    metadata: { name: "lab" },
    controlPlane: { name: "master", replicas: 3 },
    compute: [{ name: "worker", replicas: 0 }],
    networking: { networkType: "OVNKubernetes", machineNetwork: [{ cidr: "127.0.0.0/24" }] },
    platform: { none: {} },
    pullSecret: JSON.stringify({ auths: { "127.0.0.1:1": { auth: PULL_SECRET_AUTH } } }),
    ...changes,
  };
}

export function agentConfig(changes = {}) {
  return {
    apiVersion: "v1beta1",
    kind: "AgentConfig",
    metadata: { name: "lab" },
    rendezvousIP: "127.0.0.1",
    ...changes,
  };
}
