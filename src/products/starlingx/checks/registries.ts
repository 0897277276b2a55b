import { probeRegistry, type RegistryAnswer } from "../../../checks/registry.ts";
import { fail, orPass, pass, skip, softened, warn } from "../../../checks/verdicts.ts";
import { readSmallFile } from "../../../files/small-file.ts";
import { asBoolean } from "../../../formats/schema-parts.ts";
import { didYouMean } from "../../../formats/suggest.ts";
import { isMapping } from "../../../formats/yaml/file.ts";
import type { Verdict } from "../../../model/check.ts";
import { withDeadline } from "../../../process/timers.ts";
import type { Bootstrap } from "../bootstrap.ts";
import { isOpaque, type Overrides } from "../overrides.ts";
import { bootstrapCheck, type Scope } from "./bootstrap-check.ts";
import { isHostAndPort, proxyFor } from "./proxy.ts";

const NAME = "docker_registries";
const KEYS = [
  "k8s.gcr.io",
  "gcr.io",
  "quay.io",
  "docker.io",
  "docker.elastic.co",
  "ghcr.io",
  "registry.k8s.io",
  "icr.io",
];
const TYPES = ["docker", "aws-ecr"];

export const registriesCheck = bootstrapCheck(
  {
    id: "starlingx-registries",
    summary: "The entries of docker_registries are ones that the playbook accepts",
    stage: "input",
  },
  ({ overrides, defaultRegistries }) => {
    const registries = overrides.get(NAME);
    if (registries === undefined || overrides.isDefault(NAME)) return [];
    if (isOpaque(registries)) return [skip(`${NAME} cannot be read here.`)];
    if (!isMapping(registries)) {
      return [fail(`${NAME} is not a mapping.`, "Name each registry, with its url below it.", overrides.placeOf(NAME))];
    }
    const known = [...new Set([...KEYS, ...defaultRegistries, "defaults"])];
    const faults = Object.keys(registries).flatMap((key) => judgeEntry(overrides, key, known));
    return orPass(faults, `The entries of ${NAME} are well formed.`);
  },
);

export const registriesAnswerCheck = bootstrapCheck(
  {
    id: "starlingx-registries-answer",
    summary: "Each registry in docker_registries answers, through the proxy and with its credentials",
    stage: "lab",
  },
  (bootstrap, scope) =>
    Promise.all(mirrorsOf(bootstrap.overrides).map((mirror) => judgeMirror(mirror, bootstrap, scope))),
);

function judgeEntry(overrides: Overrides, key: string, known: string[]): Verdict[] {
  const fault = (problem: string, fix: string, ...path: string[]): Verdict =>
    fail(`In ${NAME}, "${key}" ${problem}`, fix, overrides.placeOf(NAME, key, ...path));
  if (!known.includes(key))
    return [fault(`is no known key.${didYouMean(key, known)}`, `Use one of ${known.join(", ")}.`)];
  const entry = overrides.get(NAME, key);
  if (entry === undefined || isOpaque(entry)) return [];
  if (!isMapping(entry)) return [fault("is not a mapping.", "Put the address below it, as `url: HOST:PORT`.")];
  const [url, type, secure] = ["url", "type", "secure"].map((field) => overrides.text(NAME, key, field));
  const faults: Verdict[] = [];
  if ("username" in entry !== "password" in entry) {
    faults.push(fault("has only one of username and password.", "Give both, or neither."));
  }
  if (url && !registryOf(url)) {
    faults.push(
      fault("has a url that is no domain or address.", "Write it like HOST:PORT/PATH, without https://.", "url"),
    );
  }
  if (type && !TYPES.includes(type))
    faults.push(fault(`cannot have the type "${type}".`, `Use ${TYPES.join(" or ")}.`, "type"));
  if (secure && (asBoolean(secure) === undefined || overrides.isQuoted(NAME, key, "secure"))) {
    faults.push(fault("has a `secure` that is no boolean.", "Write true or false, without quotes.", "secure"));
  }
  return faults;
}

function registryOf(url: string): string | undefined {
  const [registry = ""] = url.split("/");
  return isHostAndPort(registry) ? registry : undefined;
}

interface Mirror {
  key: string;
  registry: string;
  insecure: boolean;
  credentials?: { username: string; password: string };
  /** It has credentials that cannot be tried from here. */
  hasOtherLogin: boolean;
}

/** One for each registry and login. An entry takes from `defaults` what it does not set. */
function mirrorsOf(overrides: Overrides): Mirror[] {
  const registries = overrides.get(NAME);
  const mirrors = new Map<string, Mirror>();
  const keys = Object.keys(isMapping(registries) ? registries : {});
  for (const key of keys) {
    const sourceOf = (field: string): string => (overrides.get(NAME, key, field) === undefined ? "defaults" : key);
    const text = (field: string): string | undefined => overrides.text(NAME, sourceOf(field), field);
    const registry = registryOf(text("url") ?? "");
    const [username, password] = [text("username"), text("password")];
    const credentials = username && password && text("type") !== "aws-ecr" ? { username, password } : undefined;
    const hasOtherLogin = !credentials && overrides.get(NAME, sourceOf("username"), "username") !== undefined;
    const mirror = { insecure: asBoolean(text("secure")) === false, credentials, hasOtherLogin };
    const identity = JSON.stringify([registry, mirror]);
    if (registry && !mirrors.has(identity)) mirrors.set(identity, { key, registry, ...mirror });
  }
  return [...mirrors.values()];
}

async function judgeMirror(mirror: Mirror, { overrides, host }: Bootstrap, { lab, signal }: Scope): Promise<Verdict> {
  const { key, registry, insecure, credentials } = mirror;
  const ca = readSmallFile(overrides.text("ssl_ca_cert") ?? "");
  const query = {
    registry,
    insecure,
    credentials,
    ca: ca ? [ca] : [],
    proxyFor: (name: string) => proxyFor(overrides, name),
  };
  const answer = await withDeadline(
    lab.plan.checkTimeoutSeconds,
    (signal) => probeRegistry(query, signal),
    signal,
  ).catch((): RegistryAnswer => ({ outcome: "unreachable", reason: "it does not answer (timed out)" }));
  if (answer.outcome === "ok")
    return pass(`The registry ${registry} answers${credentials ? ", and takes the login" : ""}.`);
  if (answer.outcome === "login" && mirror.hasOtherLogin)
    return pass(`The registry ${registry} answers. Its login was not tried.`);
  const message = `The registry ${registry}: ${answer.reason}.`;
  const place = overrides.placeOf(NAME, key);
  if (answer.outcome === "login")
    return (credentials ? fail : warn)(message, "Correct its username and password.", place);
  if (answer.outcome === "certificate")
    return warn(message, "Name its CA's file in ssl_ca_cert, or set `secure: false`.", place);
  const verdict =
    answer.outcome === "proxy"
      ? fail(
          message,
          "Correct docker_https_proxy, or add the registry to docker_no_proxy.",
          overrides.placeOf("docker_https_proxy"),
        )
      : fail(message, "Check its url, and that it runs. Plain HTTP needs `secure: false`.", place);
  // Another machine may have other routes, and the bootstrap brings DNS servers of its own.
  return host?.local && /refuse|reject/.test(answer.reason) ? verdict : softened(verdict);
}
