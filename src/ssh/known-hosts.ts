import { createHash, createHmac } from "node:crypto";

/** Each key is `TYPE BASE64`. */
export interface KnownKeys {
  keys: string[];
  authorities: string[];
  revoked: string[];
}

/** What the text of known_hosts files says of one host. Lines that make no sense are passed over, as ssh does. */
export function knownKeysOf(text: string, name: string): KnownKeys {
  const known: KnownKeys = { keys: [], authorities: [], revoked: [] };
  for (const line of text.split(/[\r\n]/)) {
    const [, marker, patterns, type, key] = /^\s*(?:@(\S+)\s+)?([^#\s]\S*)\s+(\S+)\s+(AAAA\S+)/.exec(line) ?? [];
    if (!patterns || !matches(patterns, name)) continue;
    const list = marker ? { revoked: known.revoked, "cert-authority": known.authorities }[marker] : known.keys;
    if (Array.isArray(list)) list.push(`${type} ${key}`);
  }
  return known;
}

function matches(patterns: string, name: string): boolean {
  if (patterns.startsWith("|1|")) {
    const [salt = "", hash] = patterns.slice(3).split("|");
    return createHmac("sha1", Buffer.from(salt, "base64")).update(name).digest("base64") === hash;
  }
  const hits = patterns.split(",").filter((pattern) => {
    const escaped = pattern.replace(/^!/, "").replace(/[^\w*?]/g, "\\$&");
    return new RegExp(`^${escaped.replace(/\*+/g, ".*").replaceAll("?", ".")}$`, "i").test(name);
  });
  return hits.length > 0 && !hits.some((pattern) => pattern.startsWith("!"));
}

/** As `ssh-keygen -l` prints it. */
export function fingerprintOf(key: string): string {
  const blob = Buffer.from(key.split(" ")[1] ?? "", "base64");
  return `SHA256:${createHash("sha256").update(blob).digest("base64").replace(/=+$/, "")}`;
}
