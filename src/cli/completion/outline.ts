import type { Command, Option } from "commander";
import { TEMPLATE_NAMES } from "../init/templates.ts";
import { WRAPPED_TOOLS } from "../parse/arguments.ts";

export interface Flag {
  /** With their dashes. */
  names: string[];
  summary: string;
  takesValue: boolean;
  /** Empty where any value goes. */
  choices: string[];
}

export interface Subcommand {
  name: string;
  summary: string;
  /** Empty for a wrapper, as all that follows it is the tool's. */
  flags: Flag[];
  /** Of its first operand. */
  choices: string[];
}

/** What a shell needs to know of the command line. */
export interface Outline {
  flags: Flag[];
  commands: Subcommand[];
  /** The flags of any command that are followed by a value, which is then no operand. */
  valuedNames: string[];
}

const FIRST_OPERANDS: Record<string, readonly string[]> = { init: TEMPLATE_NAMES, completion: ["bash", "zsh", "fish"] };

export function outlineOf(program: Command): Outline {
  const help = program.createHelp();
  const flagsOf = (command: Command): Flag[] => help.visibleOptions(command).map(flagOf);
  const isWrapper = (command: Command): boolean => WRAPPED_TOOLS.includes(command.name());
  const visible = help.visibleCommands(program);
  const operands: typeof FIRST_OPERANDS = { ...FIRST_OPERANDS, help: program.commands.map((one) => one.name()) };
  // A wrapper's own flags go before its name.
  const leading = [program, ...visible.filter(isWrapper)].flatMap(flagsOf);
  const valued = visible.flatMap(flagsOf).filter(({ takesValue }) => takesValue);
  return {
    valuedNames: [...new Set(valued.flatMap(({ names }) => names))],
    flags: [...new Map(leading.map((flag) => [flag.names[0], flag])).values()],
    commands: visible.map((command) => ({
      name: command.name(),
      summary: command.description(),
      flags: isWrapper(command) ? [] : flagsOf(command),
      choices: [...(operands[command.name()] ?? [])],
    })),
  };
}

function flagOf(option: Option): Flag {
  return {
    names: [option.long, option.short].filter((name) => name !== undefined),
    summary: option.description,
    takesValue: option.required,
    choices: option.argChoices ?? [],
  };
}
