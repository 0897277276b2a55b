import { Command, CommanderError } from "commander";
import { packageVersion } from "../../files/package-files.ts";
import { UsageError } from "../../model/usage-error.ts";
import { commandTable } from "./command-table.ts";
import { option } from "./options.ts";

const FIRST_STEPS = `
Start with:
  rerack demo
  rerack ansible-playbook -i inventory site.yml
  rerack help run`;

export function buildProgram(): Command {
  const program = new Command("rerack")
    .description(
      "Runs openshift-install and ansible-playbook with pre-checks, live steps, evidence, cleanup and retry.",
    )
    .version(packageVersion(), "--version")
    .enablePositionalOptions()
    .addHelpText("after", FIRST_STEPS)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const { usage, summary, example, options = [], load } of commandTable()) {
    const command = program.command(usage).description(summary).addHelpText("after", `\nExample:\n  ${example}`);
    for (const one of [...options, option.json()]) command.addOption(one);
    command.action(async () => {
      const handler = await load();
      process.exitCode = await handler(...([...command.processedArgs, command.opts(), program] as never[]));
    });
  }
  return program;
}

export async function runProgram(program: Command, args: string[]): Promise<number> {
  try {
    await program.parseAsync(args, { from: "user" });
    return Number(process.exitCode ?? 0);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return 0;
    if (error.code === "commander.help") throw new UsageError("Name a command.");
    const topic = program.commands.find((command) => command.name() === args[0])?.name();
    const problem = error.message.replace(/^error: /, "").replace("\n", " ");
    throw new UsageError(`${problem}\nSee: rerack help${topic ? ` ${topic}` : ""}`);
  }
}
