import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { quoteCommand } from "../../formats/text.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import { UsageError } from "../../model/usage-error.ts";
import { findProgram, isRerack, ownProgram } from "../../process/find-program.ts";
import { WRAPPED_TOOLS } from "../parse/arguments.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson } from "../terminal/streams.ts";

/** Writes links named as the tools. rerack notices the name that it was called by. */
export async function shimCommand(folder: string, options: CommonOptions): Promise<number> {
  const dir = resolve(folder);
  if (dir.includes(delimiter)) {
    throw new UsageError(`A folder with "${delimiter}" in its path cannot go on PATH. Name another one.`);
  }
  const links = WRAPPED_TOOLS.map((tool) => join(dir, tool));
  try {
    writeLinks(dir, links);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`Cannot write to ${dir} (${codeOf(error) ?? messageOf(error)}). Name a folder of your own.`);
  }

  for (const tool of WRAPPED_TOOLS) {
    const real = findProgram(tool, { cwd: process.cwd(), path: process.env.PATH });
    process.stderr.write(`${join(dir, tool)} wraps ${real ?? `${tool}, which is not on PATH yet`}\n`);
  }
  process.stderr.write("Options for rerack go in RERACK_OPTIONS. To switch the links on, put them first on PATH:\n");
  if (options.json) printJson({ dir, links });
  else print(`export PATH=${quoteCommand([dir])}:"$PATH"`);
  return 0;
}

function writeLinks(dir: string, links: string[]): void {
  const foreign = links.filter(isForeign);
  if (foreign.length > 0) {
    throw new UsageError(
      `Nothing was written, as this is already there and is no link to rerack: ${foreign.join(", ")}\n` +
        "Name a new folder, such as ~/.local/share/rerack/bin.",
    );
  }
  mkdirSync(dir, { recursive: true });
  for (const link of links) {
    rmSync(link, { force: true });
    symlinkSync(ownProgram(), link);
  }
}

// A link to an installation that has since been removed is still ours, so it is read and not followed.
function isForeign(path: string): boolean {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  return entry !== undefined && !(entry.isSymbolicLink() && isRerack(readlinkSync(path)));
}
