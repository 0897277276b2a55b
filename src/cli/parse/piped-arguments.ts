import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";

const PIPED = /^(.*[=@]|-\w|)(\/dev\/(?:stdin|fd\/(\d+))|\/proc\/self\/fd\/(\d+))$/s;

/**
 * An argument such as `-e @<(...)` or `-i /dev/stdin` names a pipe that only this process has, and that can be read
 * once. It is saved to a private file, which the checks and the tool can both read, until rerack exits.
 */
export function savePipedArguments(args: string[]): string[] {
  let dir: string | undefined;
  return args.map((arg, index) => {
    const [, prefix, path, ...numbers] = PIPED.exec(arg) ?? [];
    const descriptor = Number(numbers.find(Boolean) ?? 0);
    if (path === undefined || descriptor === 1 || descriptor === 2 || isatty(descriptor)) return arg;
    dir ??= temporaryFolder();
    const file = join(dir, `argument-${index + 1}`);
    writeFileSync(file, readFileSync(descriptor), { mode: 0o600 });
    return prefix + file;
  });
}

function temporaryFolder(): string {
  const dir = mkdtempSync(join(tmpdir(), "rerack-"));
  process.once("exit", () => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
