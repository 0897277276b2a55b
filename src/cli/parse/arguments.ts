import { basename } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../../model/usage-error.ts";
import { splitWords } from "../../plan/words.ts";

export const WRAPPED_TOOLS = ["openshift-install", "ansible-playbook"];

/** The tool that rerack stands in for, when it is called through a link of that name. */
export function toolOfShim(calledAs: string): string | undefined {
  return WRAPPED_TOOLS.find((tool) => tool === basename(calledAs));
}

/**
 * Options may stand before the command, and a wrapper's must. They are moved behind it, and a wrapped tool's
 * arguments are set apart, so that none of them is ever read as rerack's.
 */
export function arrange(program: Command, calledAs: string, args: string[]): { own: string[]; passedOn: string[] } {
  const tool = toolOfShim(calledAs);
  if (tool) return { own: [tool, ...shimOptions(), "--"], passedOn: args };

  const options = program.commands.flatMap((command) => command.options);
  let position = 0;
  while (args[position]?.startsWith("-")) {
    position += options.some(({ long, required }) => required && long === args[position]) ? 2 : 1;
  }
  const [name, leading, rest] = [args[position], args.slice(0, position), args.slice(position + 1)];
  if (name === undefined) return { own: args, passedOn: [] };
  if (WRAPPED_TOOLS.includes(name)) return { own: [name, ...leading, "--"], passedOn: rest };
  const isKnown = program.commands.some((command) => command.name() === name);
  return { own: isKnown ? [name, ...leading, ...rest] : [name, ...rest], passedOn: [] };
}

function shimOptions(): string[] {
  const words = splitWords(process.env.RERACK_OPTIONS ?? "");
  if (!words) throw new UsageError("RERACK_OPTIONS has a quote that is not closed. Close it.");
  if (words[0]?.startsWith("-") === false)
    throw new UsageError("RERACK_OPTIONS may hold only options, such as --repeats 2.");
  return words;
}
