import { readFileSync, statSync } from "node:fs";
import { resolve as absolute } from "node:path";
import { isNode, isScalar, LineCounter, parseDocument } from "yaml";
import { codeOf, messageOf } from "../../model/errors.ts";
import { UsageError } from "../../model/usage-error.ts";
import { decodeText } from "../decode.ts";
import { formatSize } from "../units.ts";
import { duplicateKeys, encodingFaults, syntaxFaults } from "./faults.ts";
import { aliasResolver, type Located, locateIn, toValue, type YamlPath } from "./tree.ts";

export { isMapping, VaultValue, type YamlPath } from "./tree.ts";

export const MAX_YAML_BYTES = 2_000_000;

export interface Problem {
  file: string;
  line?: number;
  message: string;
}

/** All that is wrong with a user's file. */
export class FileError extends UsageError {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`).join("\n"));
    this.problems = problems;
  }
}

export interface YamlFile {
  /** As the user named it, for messages. */
  file: string;
  /** Absolute. */
  path: string;
  /** Decoded, without a byte order mark. */
  text: string;
  /**
   * Every scalar is the text that was written, so that `4.20`, a MAC or a WWN loses nothing: convert with `asBoolean`
   * and `Number`. An empty value, `~` and `null` are null.
   */
  value: unknown;
  /** The line of the value at `path`, or of the nearest one above it that exists. Keys match in any case. */
  lineOf(path: YamlPath): number;
  /** For a file that is merged from several: the one that gives the value at `path`. */
  fileOf?(path: YamlPath): string;
  /** Whether the scalar at `path` was written without quotes, so that other programs read a type into it. */
  isPlain(path: YamlPath): boolean;
}

export function placeIn(yaml: YamlFile, path: YamlPath): { file: string; line: number } {
  return { file: yaml.fileOf?.(path) ?? yaml.file, line: yaml.lineOf(path) };
}

export interface YamlOptions {
  /** Ansible lets the last of two equal keys win. */
  allowDuplicateKeys?: boolean;
}

/** Reads YAML or JSON as people save it. Throws `FileError`, whose messages never quote a value. */
export function readYamlFile(file: string, options: YamlOptions = {}): YamlFile {
  return parseYaml(file, readText(file), options);
}

function readText(file: string): string {
  const refuse = (message: string): FileError => new FileError([{ file, message }]);
  try {
    const stat = statSync(file);
    if (stat.isDirectory()) throw refuse("this is a folder. Name the file in it.");
    if (stat.size > MAX_YAML_BYTES) {
      throw refuse(
        `it has ${formatSize(stat.size)}, and the limit is ${formatSize(MAX_YAML_BYTES)}. Is it the right file?`,
      );
    }
    if (stat.isCharacterDevice()) throw refuse("this is a device. Name a file.");
    return decodeText(readFileSync(file));
  } catch (error) {
    if (error instanceof FileError) throw error;
    if (codeOf(error) === "ENOENT") throw refuse("there is no such file. Check the path.");
    throw refuse(`cannot read it (${codeOf(error) ?? messageOf(error)}). Check its permissions.`);
  }
}

export function parseYaml(file: string, source: string, options: YamlOptions = {}): YamlFile {
  const text = source.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const lineAt = (offset: number | undefined): number => lineCounter.linePos(offset ?? 0).line;
  // Editors and templates leave a closing `---`, which would count as a second document.
  const single = text.replace(/\n---[ \t]*(\n[ \t]*(#.*)?)*$/, "\n");
  const document = parseDocument(single, { schema: "failsafe", lineCounter, prettyErrors: false, uniqueKeys: false });
  const encoding = encodingFaults(document, single);
  const syntax = encoding.length > 0 ? encoding : syntaxFaults(document, single);
  const faults = syntax.length > 0 || options.allowDuplicateKeys ? syntax : duplicateKeys(document);
  // One slip makes the parser stumble several times on the same line.
  const byLine = new Map(faults.toReversed().map(({ offset, message }) => [lineAt(offset), message]));
  const problems = [...byLine].map(([line, message]) => ({ file, line, message })).sort((a, b) => a.line - b.line);
  if (problems.length > 0) throw new FileError(problems.slice(0, 20));

  const refuse = (node: unknown, message: string): FileError =>
    new FileError([{ file, line: isNode(node) ? lineAt(node.range?.[0]) : undefined, message }]);
  const resolve = aliasResolver(document);
  const locate = (path: YamlPath): Located => locateIn(document.contents, path, resolve);
  return {
    file,
    path: absolute(file),
    text,
    value: toValue(document.contents, resolve, refuse),
    lineOf: (path) => lineAt(locate(path).offset),
    isPlain(path) {
      const { node } = locate(path);
      return isScalar(node) && node.type === "PLAIN";
    },
  };
}
