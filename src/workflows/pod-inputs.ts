import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { formatSize } from "../formats/units.ts";
import type { YamlFile } from "../formats/yaml/file.ts";
import type { Plan } from "../model/plan.ts";
import { POD_HOME, type PodFile, type PodInputs } from "../model/pod.ts";
import { UsageError } from "../model/usage-error.ts";
import { layersOf } from "../plan/read-plan.ts";
import { UNREAD } from "../plan/variables.ts";
import { isSecretName } from "../redact/secret-names.ts";
import { openPlanWithoutSecrets } from "./plans/open-plan.ts";
import type { Request } from "./request.ts";

/** What a Secret or a ConfigMap holds, with room for its keys. */
const MOST_BYTES = 1_000_000;
const MOST_FILES = 200;

interface PodOrder {
  set?: Record<string, string>;
  /** The plan's folder is in the image, at this path. */
  planDir?: string;
}

/** What a pod needs to run the plan. Of the secrets it has only the names and places. */
export function podInputs(
  { home, env }: Pick<Request, "home" | "env">,
  yaml: YamlFile,
  { set = {}, planDir }: PodOrder,
): PodInputs {
  // `~` is to be the pod's home.
  const { source, secrets } = openPlanWithoutSecrets({ env: { ...env, HOME: POD_HOME } }, yaml, { set });
  const { plan } = source;
  const values = plan.secrets.filter((value) => value !== UNREAD);
  const isSecret = (name: string, value: string): boolean => isSecretName(name) || values.includes(value);
  for (const [name, value] of Object.entries(set))
    if (isSecret(name, value))
      throw new UsageError(
        `--set ${name} would put a secret into the manifest. Leave it out: the pod gets it from a Secret.`,
      );
  const inherited = Object.entries(plan.vars).filter(([name, value]) => env[name] === value && !(name in set));
  const secretVariables = [
    ...secrets.flatMap((one) => ("env" in one ? [one.env] : [])),
    ...inherited.filter(([name, value]) => isSecret(name, value)).map(([name]) => name),
  ];

  const layers = planDir === undefined ? layersOf(yaml) : [];
  const given = Object.values(Object.fromEntries(inherited));
  for (const { file, value } of layers) {
    const written = JSON.stringify(value);
    if (values.some((secret) => !given.includes(secret) && written.includes(JSON.stringify(secret).slice(1, -1))))
      throw new UsageError(
        `${file} holds a secret, which the manifest would show. Write { env: NAME } or \${NAME} in its place.`,
      );
  }
  if (layers.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0) > MOST_BYTES) throw tooLarge(plan.dir);
  const named = [...secrets.flatMap((one) => ("file" in one ? [one.file] : [])), ...loginFiles(plan)];
  const beside = planDir === undefined ? filesBelow(plan.dir, home) : [];
  const files = [...new Set([...beside, ...named])]
    .filter((path) => !layers.some((layer) => layer.path === path))
    .map((path): PodFile => {
      const from = path.startsWith(`${POD_HOME}/`) ? join(env.HOME ?? "", path.slice(POD_HOME.length)) : path;
      const isProgram = existsSync(from) && (statSync(from).mode & 0o100) !== 0;
      return { path: inPod(path), from, isProgram };
    });
  return {
    name: plan.name,
    dir: inPod(plan.dir),
    planFile: inPod(yaml.path),
    planFiles: [...new Map(layers.map(({ path, text }) => [path, { path, text }])).values()],
    files,
    variables: Object.fromEntries(inherited.filter(([name]) => !secretVariables.includes(name))),
    secretVariables: [...new Set(secretVariables)].sort(),
    isInImage: planDir !== undefined,
  };

  function inPod(path: string): string {
    return planDir !== undefined && `${path}/`.startsWith(`${plan.dir}/`)
      ? planDir + path.slice(plan.dir.length)
      : path;
  }
}

function loginFiles({ ssh, hosts }: Plan): string[] {
  const logins = [ssh, ...hosts.map((host) => host.ssh)].flatMap(({ key, knownHosts }) => [key, knownHosts]);
  return [...logins, ...hosts.map(({ bmc }) => bmc?.ca)].filter((path) => path?.startsWith("/")) as string[];
}

/** Without hidden ones, and rerack's own. */
function filesBelow(top: string, home: string): string[] {
  const files: string[] = [];
  const seen = new Set([existsSync(home) ? realpathSync(home) : home]);
  let bytes = 0;
  function visit(path: string): void {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) {
      bytes += stats.size;
      if (files.push(path) > MOST_FILES || bytes > MOST_BYTES) throw tooLarge(top);
    }
    if (!stats?.isDirectory() || seen.has(realpathSync(path))) return;
    seen.add(realpathSync(path));
    for (const name of readdirSync(path).sort()) if (!name.startsWith(".")) visit(join(path, name));
  }
  visit(top);
  return files;
}

function tooLarge(dir: string): UsageError {
  return new UsageError(
    `${dir} holds more than the ${MOST_FILES} files or ${formatSize(MOST_BYTES)} that a pod can be given. Copy it into your image, and name its place there with --plan-dir.`,
  );
}
