// ansible-playbook's command line, read as Python's argparse reads it: `-bKi hosts`, `--limit=web`, `--inv hosts`.

/** Each option under the name that rerack uses for it, followed by its other spellings. */
const WITH_VALUE = [
  ["--inventory", "-i", "--inventory-file"],
  ["--extra-vars", "-e"],
  ["--limit", "-l"],
  ["--tags", "-t"],
  ["--skip-tags"],
  ["--start-at-task"],
  ["--forks", "-f"],
  ["--module-path", "-M"],
  ["--user", "-u"],
  ["--connection", "-c"],
  ["--timeout", "-T"],
  ["--private-key", "--key-file"],
  ["--ssh-common-args"],
  ["--ssh-extra-args"],
  ["--scp-extra-args"],
  ["--sftp-extra-args"],
  ["--become-method"],
  ["--become-user"],
  ["--become-password-file", "--become-pass-file"],
  ["--connection-password-file", "--conn-pass-file"],
  ["--vault-password-file", "--vault-pass-file"],
  ["--vault-id"],
] as const;
const FLAGS = [
  ["--help", "-h"],
  ["--version"],
  ["--verbose", "-v"],
  ["--syntax-check"],
  ["--list-hosts"],
  ["--list-tasks"],
  ["--list-tags"],
  ["--ask-pass", "-k"],
  ["--ask-become-pass", "-K"],
  ["--ask-vault-pass", "-J", "--ask-vault-password"],
  ["--become", "-b"],
  ["--check", "-C"],
  ["--diff", "-D"],
  ["--step"],
  ["--flush-cache"],
  ["--force-handlers"],
] as const;

export type OptionName = (typeof WITH_VALUE)[number][0] | (typeof FLAGS)[number][0];

const SPELLINGS = new Map<string, OptionName>(
  [...WITH_VALUE, ...FLAGS].flatMap((spellings) => spellings.map((spelling) => [spelling, spellings[0]] as const)),
);

export interface Option {
  /** As it was written, where rerack does not know it. */
  name: OptionName | (string & {});
  value?: string;
}

export interface PlaybookArguments {
  options: Option[];
  playbooks: string[];
  /** Where each playbook stands among the words. */
  positions: number[];
}

export function parseArguments(words: string[]): PlaybookArguments {
  const parsed: PlaybookArguments = { options: [], playbooks: [], positions: [] };
  let optionsEnded = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const next = (): string | undefined => words[++index];
    if (optionsEnded || !/^-./.test(word)) {
      parsed.playbooks.push(word);
      parsed.positions.push(index);
    } else if (word === "--") optionsEnded = true;
    else parsed.options.push(...(word.startsWith("--") ? [readLong(word, next)] : readShort(word, next)));
  }
  return parsed;
}

function takesValue(name: string): boolean {
  return WITH_VALUE.some(([known]) => known === name);
}

function readLong(word: string, next: () => string | undefined): Option {
  const equals = word.indexOf("=");
  const written = equals === -1 ? word : word.slice(0, equals);
  const meant = new Set([...SPELLINGS].filter(([spelling]) => spelling.startsWith(written)).map(([, name]) => name));
  const name = SPELLINGS.get(written) ?? (meant.size === 1 ? [...meant].join("") : written);
  if (equals !== -1) return { name, value: word.slice(equals + 1) };
  return takesValue(name) ? { name, value: next() } : { name };
}

function readShort(word: string, next: () => string | undefined): Option[] {
  const options: Option[] = [];
  for (let at = 1; at < word.length; at++) {
    const name = SPELLINGS.get(`-${word[at]}`);
    if (!name) return [...options, { name: `-${word.slice(at)}` }];
    const rest = word.slice(at + 1);
    if (takesValue(name)) return [...options, { name, value: rest === "" ? next() : rest.replace(/^=/, "") }];
    options.push({ name });
  }
  return options;
}

export function formatArguments(options: Option[], playbooks: string[]): string[] {
  return [...options.map(({ name, value }) => (value === undefined ? name : `${name}=${value}`)), "--", ...playbooks];
}

/** The last --limit counts. */
export function withLimit(words: string[], pattern: string): string[] {
  return words.toSpliced(words.includes("--") ? words.indexOf("--") : words.length, 0, `--limit=${pattern}`);
}

export function valuesOf({ options }: PlaybookArguments, name: OptionName): string[] {
  return options.flatMap((option) => (option.name === name ? (option.value ?? []) : []));
}

export function hasOption({ options }: PlaybookArguments, ...names: OptionName[]): boolean {
  return options.some((option) => names.some((name) => name === option.name));
}

/** Whether the call only prints something, and runs no task. */
export function onlyPrints(args: PlaybookArguments): boolean {
  const lists = hasOption(args, "--syntax-check", "--list-hosts", "--list-tasks", "--list-tags");
  return lists || hasOption(args, "--help", "--version");
}
