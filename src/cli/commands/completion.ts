import type { Command } from "commander";
import { UsageError } from "../../model/usage-error.ts";
import { bashScript } from "../completion/bash.ts";
import { fishScript } from "../completion/fish.ts";
import { type Outline, outlineOf } from "../completion/outline.ts";
import { zshScript } from "../completion/zsh.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson } from "../terminal/streams.ts";

const SCRIPTS = new Map<string, (outline: Outline) => string>([
  ["bash", bashScript],
  ["zsh", zshScript],
  ["fish", fishScript],
]);

export async function completionCommand(shell: string, { json }: CommonOptions, program: Command): Promise<number> {
  const scriptOf = SCRIPTS.get(shell);
  if (!scriptOf) throw new UsageError(`There is no completion for "${shell}". Name bash, zsh or fish.`);
  const script = scriptOf(outlineOf(program));
  if (json) printJson({ shell, script });
  else print(script);
  return 0;
}
