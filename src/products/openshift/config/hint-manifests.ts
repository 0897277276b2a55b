import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Address, parseAddress } from "../../../checks/addresses.ts";
import { decodeText } from "../../../formats/decode.ts";
import { decodeDataUrl } from "./certificates.ts";
import type { Configs } from "./files.ts";
import { assetPart } from "./state-file.ts";

const HINT_FILE = "/etc/default/nodeip-configuration";
const MANIFEST_ASSETS = ["*manifests.Openshift", "*manifests.Manifests", "*manifests.ExtraManifests"];

/** The addresses in the text of a node's hint file. */
export function parseHints(text: string): Address[] {
  return [...text.matchAll(/^\s*(?:KUBELET_)?NODEIP_HINT=["']?([\da-fA-F:.]+)/gm)].flatMap(
    ([, hint]) => parseAddress(hint) ?? [],
  );
}

/** The node IP hints in the user's MachineConfigs for a role, in the folder or already consumed. */
export function manifestHints({ folder, state }: Configs, role: string): Address[] {
  const consumed = MANIFEST_ASSETS.flatMap((asset) => (state ? assetPart(state, asset, "FileList").items : []));
  const manifests = [
    ...["openshift", "manifests"].flatMap((name) => (folder ? readFolder(join(folder, name)) : [])),
    ...consumed.map((file) => Buffer.from(file.get("Data").text, "base64").toString()),
  ];
  return manifests
    .flatMap((text) => text.split(/^---/m))
    .filter((text) => text.includes(HINT_FILE) && new RegExp(`/role["']?:\\s*["']?${role}\\b`).test(text))
    .flatMap((text) => text.match(/data:[^\s,]*,[^\s"']+/g) ?? [])
    .flatMap((source) => parseHints(decodeDataUrl(source, /,H4sI/.test(source) ? "gzip" : undefined)));
}

function readFolder(path: string): string[] {
  try {
    const files = readdirSync(path, { withFileTypes: true }).filter((entry) => !entry.isDirectory());
    return files.map(({ name }) => decodeText(readFileSync(join(path, name))));
  } catch {
    return [];
  }
}
