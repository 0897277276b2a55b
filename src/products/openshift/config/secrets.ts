import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unescape as decodePercents } from "node:querystring";
import { isSecretName } from "../../../redact/secret-names.ts";
import type { Field } from "./field.ts";
import type { Configs } from "./files.ts";
import { decodeAuth } from "./pull-secret.ts";
import { assetPart } from "./state-file.ts";

/** Every secret that the configs and the install folder hold. */
export function secretsOf(configs: Configs): string[] {
  const { install, agent, state, folder } = configs;
  const values = [
    ...Object.values(serviceTokens(configs)),
    ...[install, agent].flatMap((root) => root?.descendants ?? []).flatMap(secretsIn),
    state ? assetPart(state, "*password.KubeadminPassword", "Password").text : "",
    folder ? readPassword(join(folder, "auth/kubeadmin-password")) : "",
  ];
  return [...new Set(values.filter(Boolean))];
}

/** For assisted-service. Early installers have none, the next ones one for everybody, and later ones one for each role. */
export function serviceTokens({ state }: Configs): { watcher: string; user: string; agent: string } {
  const token = (name: string): string => (state ? assetPart(state, "*gencrypto.AuthConfig", name).text : "");
  const [watcher, agent] = [token("WatcherAuthToken"), token("AgentAuthToken") || token("Token")];
  return { watcher, agent, user: token("UserAuthToken") || agent };
}

// By shape rather than by path, so that a misspelt or misplaced key gives nothing away.
function secretsIn(field: Field): string[] {
  const { text } = field;
  if (!text) return [];
  const key = String(field.path.at(-1)).toLowerCase();
  if (key === "auth") return authSecrets(text);
  if (key === "pullsecret" || text.includes('"auths"')) {
    // The installer echoes a pull secret that is no valid JSON, so the entries are found without parsing it.
    const auths = [...text.matchAll(/"(?:auth|password|identitytoken)"\s*:\s*"([^"]*)/g)];
    return [text.trim(), ...auths.flatMap(([, auth = ""]) => authSecrets(auth))];
  }
  if (isSecretName(key)) return [text];
  const password = /proxy/.test(key) ? /^(?:\w+:\/\/)?[^:/]*:(.+)@/.exec(text)?.[1] : undefined;
  return password ? [password, decodePercents(password)] : [];
}

function authSecrets(auth: string): string[] {
  return [auth, decodeAuth(auth)?.password ?? ""];
}

function readPassword(file: string): string {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return "";
  }
}
