import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isMapping } from "../../../formats/yaml/file.ts";
import { STATE_FILE } from "../call.ts";
import { Field } from "./field.ts";

/** What the installer remembers in a folder: each asset under the name of its Go type. */
export interface InstallerState {
  file: string;
  /** Undefined where the file is damaged. */
  assets?: Record<string, unknown>;
}

export function readState(folder: string): InstallerState | undefined {
  const file = join(folder, STATE_FILE);
  if (!existsSync(file)) return undefined;
  try {
    const assets: unknown = JSON.parse(readFileSync(file, "utf8"));
    return isMapping(assets) ? { file, assets } : { file };
  } catch {
    return { file };
  }
}

/** One part of an asset, such as the `config` of `*installconfig.InstallConfig`. */
export function assetPart(state: InstallerState, asset: string, part: string): Field {
  const source = { file: state.file, lineOf: () => undefined, isPlain: () => true };
  return new Field(source, new Field(source, state.assets).get(asset, part).value);
}

export function assetNames(state: InstallerState): string[] {
  return Object.keys(state.assets ?? {});
}
