// Runs the user's own installer, never in the user's folder: it deletes the configs that it reads.
import { chmodSync, copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Lab } from "../../../model/lab.ts";
import { type ProgramResult, runProgram } from "../../../process/run-program.ts";
import { INSTALLER } from "../call.ts";
import { platformOf, vipFields } from "../config/cluster.ts";
import { AGENT_CONFIG, INSTALL_CONFIG } from "../config/files.ts";
import type { Cluster } from "./install.ts";

/** The program is large, and its first start from a cold disk is slow. */
const LEAST_SECONDS = 30;
/** No connection to port 0 can be made, so a newer installer's look at its release image ends at once. */
const NO_NETWORK = Object.fromEntries(
  Object.entries({ HTTP_PROXY: "http://127.0.0.1:0", HTTPS_PROXY: "http://127.0.0.1:0", NO_PROXY: "" }).flatMap(
    ([name, value]) => [name, name.toLowerCase()].map((spelling) => [spelling, value]),
  ),
);

export interface Release {
  /** Such as `[4, 19]`. */
  version?: [number, number];
  image?: string;
  /** Absent where the installer does not know, as for an overridden image. */
  architecture?: string;
  /** An early installer of the multi release names only its default architecture. */
  mayBeMulti?: boolean;
  /** What a pool without an architecture gets. */
  defaultArchitecture?: string;
}

export function installerSeconds(lab: Lab): number {
  return Math.max(LEAST_SECONDS, lab.plan.checkTimeoutSeconds);
}

/** The release that the installer would install. Empty without an installer or an override. */
export async function releaseOf(lab: Lab, { firstStep }: Cluster): Promise<Release> {
  const release = parseVersion(await installerVersion(lab));
  const override = { ...lab.env, ...firstStep?.env }.OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE;
  return override ? { image: override, defaultArchitecture: release.defaultArchitecture } : release;
}

/** What `openshift-install version` prints. Empty without an installer. */
export async function installerVersion(lab: Lab): Promise<string> {
  const program = lab.findTool(INSTALLER);
  if (!program) return "";
  const ask = (): Promise<ProgramResult> =>
    runProgram([program, "version"], { env: lab.env, timeoutSeconds: installerSeconds(lab) });
  return (await lab.oncePerRun(`installer-version ${program}`, ask)).stdout;
}

export function parseVersion(stdout: string): Release {
  const after = (label: string): string | undefined => new RegExp(`^${label} (\\S+)`, "m").exec(stdout)?.[1];
  const [, major, minor] = /^\S+ v?(\d+)\.(\d+)/.exec(stdout) ?? [];
  const architecture = after("release architecture")?.replace(/^unknown$/, "") || undefined;
  return {
    version: major && minor ? [Number(major), Number(minor)] : undefined,
    image: after("release image"),
    architecture,
    mayBeMulti: !after("default architecture") && after("release image")?.includes("@"),
    defaultArchitecture: after("default architecture") ?? (architecture === "multi" ? undefined : architecture),
  };
}

/** The installer's run on a copy of the configs, or why there can be none. */
export function askInstaller(lab: Lab, cluster: Cluster): Promise<ProgramResult | string> {
  return lab.once("installer-verdict", async () => {
    const program = lab.findTool(INSTALLER);
    const { installFile, agentFile } = cluster.configs;
    if (!program) return `${INSTALLER} is not installed here, so only the plainest mistakes were looked for.`;
    if (!installFile) return "The installer has already read this config.";
    const contact = contactNeeded(cluster);
    if (contact && (lab.offline || contact.isCloud)) return `The installer was not asked, as it would ${contact.why}.`;

    const folder = mkdtempSync(join(tmpdir(), "rerack-check-"));
    const remove = (): void => rmSync(folder, { recursive: true, force: true });
    process.once("exit", remove);
    try {
      const isAgent = cluster.method === "agent";
      for (const [from, name] of [
        [installFile, INSTALL_CONFIG],
        [isAgent ? agentFile : undefined, AGENT_CONFIG],
      ]) {
        if (!from || !name) continue;
        copyFileSync(from, join(folder, name));
        chmodSync(join(folder, name), 0o600);
      }
      const words = isAgent ? ["agent", "create", "cluster-manifests"] : ["create", "install-config"];
      const env = { ...lab.env, ...cluster.firstStep?.env, ...(lab.offline ? NO_NETWORK : {}) };
      return await runProgram([program, ...words, "--dir", folder], {
        cwd: lab.plan.dir,
        env,
        timeoutSeconds: installerSeconds(lab),
      });
    } finally {
      process.off("exit", remove);
      remove();
    }
  });
}

function contactNeeded({ config }: Cluster): { why: string; isCloud?: boolean } | undefined {
  const platform = platformOf(config);
  if (!["", "none", "external", "baremetal"].includes(platform)) return { why: `log in to ${platform}`, isCloud: true };
  if (platform !== "baremetal") return undefined;
  if (vipFields(config, "api").length === 0 || vipFields(config, "ingress").length === 0) {
    return { why: "look up the missing VIPs in DNS" };
  }
  const hasImageUrl = ["bootstrapOSImage", "clusterOSImage"].some((key) => config.get("platform", platform, key).isSet);
  return hasImageUrl ? { why: "ask for the OS images" } : undefined;
}
