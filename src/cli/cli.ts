import { packageVersion } from "../files/package-files.ts";
import { EXIT } from "../model/exit-code.ts";
import { Refusal, UsageError } from "../model/usage-error.ts";
import { print, printJson, printMessage } from "./terminal/streams.ts";

/** Runs one command line and gives its exit code. No error leaves here as a stack trace. */
export async function runCli(calledAs: string, args: string[]): Promise<number> {
  const { toolOfShim, arrange } = await import("./parse/arguments.ts");
  if (args.join(" ") === "--version" && !toolOfShim(calledAs)) {
    print(packageVersion());
    return 0;
  }
  if (args.join(" ") === "--keep-lock") return (await import("./commands/keep-lock.ts")).keepLockCommand();
  let wantsJson = false;
  try {
    const { buildProgram, runProgram } = await import("./parse/program.ts");
    const program = buildProgram();
    const { own, passedOn } = arrange(program, calledAs, args);
    wantsJson = own.includes("--json");
    return await runProgram(program, [...own, ...passedOn]);
  } catch (error) {
    return reportError(error, wantsJson);
  }
}

async function reportError(error: unknown, wantsJson: boolean): Promise<number> {
  const { messageOf, codeOf } = await import("../model/errors.ts");
  const { printable } = await import("../formats/text.ts");
  const { createSecrets } = await import("../redact/secrets.ts");
  const { redactTexts, secretsInEnvironment } = await import("../redact/texts.ts");
  const { environment, rerackHome } = await import("./parse/environment.ts");
  const secrets = createSecrets();
  secrets.add(secretsInEnvironment(environment()));
  const isUsage = error instanceof UsageError || error instanceof Refusal;
  const isSystem = /^E[A-Z]+$/.test(codeOf(error) ?? "");
  const advice = isSystem
    ? "Check the path, its permissions and the free space."
    : "This is a bug in rerack. Set RERACK_DEBUG=1 for details to report.";
  const { describeDiskError, MAKE_ROOM } = await import("../store/home.ts");
  const isInHome = !(error instanceof Error && "path" in error) || String(error.path).startsWith(rerackHome());
  const diskProblem = isInHome && describeDiskError(rerackHome(), error);
  const text = isUsage
    ? error.message
    : diskProblem
      ? `${diskProblem} (${codeOf(error)}). ${MAKE_ROOM}`
      : `${messageOf(error)}. ${advice}`;
  const message = secrets.redact(text).split("\n").map(printable).join("\n");
  const problems = isUsage && "problems" in error ? redactTexts(error.problems, secrets) : undefined;
  if (problems) print(message, process.stderr);
  else printMessage(message);
  if (process.env.RERACK_DEBUG && error instanceof Error) print(error.stack ?? "", process.stderr);
  if (wantsJson) printJson({ error: message, problems });
  if (error instanceof Refusal) return EXIT.refused;
  return isUsage || isSystem ? EXIT.usage : EXIT.failed;
}
