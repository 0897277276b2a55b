import { isMapping } from "../../../formats/yaml/file.ts";

interface RegistryLogin {
  /** A registry, or a path in one. */
  scope: string;
  auth?: string;
  /** Absent where `auth` is not base64 of `user:password`. */
  credentials?: { username: string; password: string };
  usesStore: boolean;
}

/** Undefined where the text is no JSON object with `auths`. */
export function parsePullSecret(text: string): RegistryLogin[] | undefined {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    return undefined;
  }
  const auths = isMapping(document) ? document.auths : undefined;
  if (!isMapping(auths)) return undefined;
  return Object.entries(auths).map(([scope, entry]) => {
    const { auth, credsStore } = isMapping(entry) ? entry : {};
    const usesStore = credsStore !== undefined;
    return typeof auth === "string" ? { scope, auth, credentials: decodeAuth(auth), usesStore } : { scope, usesStore };
  });
}

export function decodeAuth(auth: string): RegistryLogin["credentials"] {
  const compact = auth.replace(/[\r\n]/g, "");
  if (compact.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(compact)) return undefined;
  const [, username, password] = /^([^:]*):(.*)$/s.exec(Buffer.from(compact, "base64").toString()) ?? [];
  return username === undefined || password === undefined ? undefined : { username, password };
}

/** The most specific entry for `registry/repository`, as container runtimes choose it. */
export function loginFor(logins: RegistryLogin[], repository: string): RegistryLogin | undefined {
  const scopeOf = ({ scope }: RegistryLogin): string => scope.replace(/^https?:\/\/([^/]+).*$/, "$1");
  return logins
    .filter((login) => `${repository}/`.startsWith(`${scopeOf(login)}/`))
    .sort((one, other) => scopeOf(other).length - scopeOf(one).length)[0];
}
