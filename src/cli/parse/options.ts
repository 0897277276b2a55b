import { resolve } from "node:path";
import { InvalidArgumentError, Option } from "commander";
import { parseDuration, parseSize } from "../../formats/units.ts";
import { UsageError } from "../../model/usage-error.ts";

const LONGEST_HOLD_SECONDS = 365 * 86_400;

export interface CommonOptions {
  json?: boolean;
}

/** The flags that say how to ask and to show, and are for each command to say anew. The rest go to the workflow. */
export interface TerminalOptions extends CommonOptions {
  verbose?: boolean;
  yes?: boolean;
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number of ${least} or more.`);
  };
}

export function duration(text: string): number {
  const seconds = parseDuration(text);
  if (seconds === undefined)
    throw new InvalidArgumentError("Expected a duration with its unit, such as 90s, 20m or 12h.");
  return seconds;
}

export function holdTime(text: string): number {
  const seconds = duration(text);
  if (seconds > 0 && seconds <= LONGEST_HOLD_SECONDS) return seconds;
  throw new InvalidArgumentError("Expected more than 0, and at most 365d.");
}

export function size(text: string): number {
  const bytes = parseSize(text);
  if (bytes === undefined) throw new InvalidArgumentError("Expected a size such as 500MB or 20GB.");
  return bytes;
}

function path(text: string): string {
  return resolve(text);
}

function paths(text: string, earlier: string[] = []): string[] {
  return [...earlier, path(text)];
}

function commaList(value: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...value
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean),
  ];
}

/** Commander would quote the argument in its error, and the value may be a secret. */
export function assignment(flag: string, text: string): [name: string, value: string] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new UsageError(`${flag} takes NAME=VALUE, with a name of letters, digits and _.`);
  return [name, value];
}

function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  return { ...earlier, ...Object.fromEntries([assignment("--set", text)]) };
}

/** The options that several commands share. Each command gets its own copies. */
export const option = {
  json: (): Option => new Option("--json", "print one JSON document on stdout"),
  out: (): Option => new Option("--out <dir>", "also put the bundle and the reports in this folder").argParser(path),
  set: (): Option =>
    new Option("--set <name=value>", "give a plan variable its value (repeatable)").argParser(variable),
  yes: (): Option =>
    new Option("-y, --yes", "consent to cleanup, wipe, power, boot and BMC resets without being asked"),
  dryRun: (): Option => new Option("--dry-run", "say what would be done, and change nothing"),
  release: (): Option => new Option("--release <name>", "the build to install: a version, alias, stream or pull spec"),
  without: (): Option =>
    new Option("--without <host>", "leave this host out, and switch it off (repeatable)").argParser(commaList),
  offline: (): Option => new Option("--offline", "checks and capture contact nothing"),
  skipCheck: (): Option => new Option("--skip-check <id>", "leave out this check (repeatable)").argParser(commaList),
  signatures: (): Option =>
    new Option("--signatures <dir>", "a folder of your own signatures (repeatable)").argParser(paths),
  hosts: (): Option => new Option("--hosts <names>", "only these hosts or roles").argParser(commaList),
  holdOnFailure: (): Option =>
    new Option("--hold-on-failure <duration>", "after a failure, keep all runs off the hosts for this long").argParser(
      holdTime,
    ),
  wait: (): Option => new Option("--wait", "queue for hosts that are locked or held"),
  verbose: (): Option => new Option("--verbose", "show the tools' output in place of the live steps"),
  attempts: (): Option => new Option("--attempts <n>", "overrule the plan's retry.attempts").argParser(wholeNumber(1)),
};

export function stepOptions(): Option[] {
  return [
    option.out(),
    option.release(),
    option.verbose(),
    option.skipCheck(),
    new Option("--no-checks", "leave out all pre-checks"),
    new Option("--no-early-stop", "let a step run on when a log shows that it is lost"),
    new Option("--repeats <n>", "how often a step may be repeated after a transient fault").argParser(wholeNumber(0)),
    option.offline(),
    option.signatures(),
    option.wait(),
    option.holdOnFailure(),
  ];
}

export function captureOptions(): Option[] {
  return [
    new Option("--host <[name=][user@]address[:port]>", "a host to capture from (repeatable)").argParser(commaList),
    new Option("--ssh-user <user>", "the login on the hosts"),
    new Option("--ssh-key <file>", "the private key for the hosts").argParser(path),
    new Option("--gather-bootstrap", "also capture with the installer's gather bootstrap"),
    new Option("--must-gather", "also capture with oc adm must-gather"),
  ];
}

export function wrapperOptions(): Option[] {
  return [
    ...stepOptions(),
    new Option("--timeout <duration>", "end the tool after this time").argParser(duration),
    new Option("--extend", "wait again when a wait runs out while the install still advances"),
    new Option("--reinstalls <hosts>", "these hosts (or all) get a new OS, so their SSH keys may change").argParser(
      commaList,
    ),
    ...captureOptions(),
    // A wrapper never asks, but scripts pass the same options to every command.
    option.yes().hideHelp(),
  ];
}
