// Notes the lines of logs in the same reading that diagnoses them, since a pipe can be read only once.
import { basename } from "node:path";
import type { Bytes } from "../../formats/byte-stream.ts";
import type { Secrets } from "../../model/secrets.ts";
import { placeOf } from "../sources/layout.ts";
import { RUN_RECORD } from "../sources/run-record.ts";
import type { Source } from "../sources/sources.ts";
import { attemptStartOn, CLOCKS, type Clocks, clocksIn } from "../state/clocks.ts";
import { isStateFile } from "../state/state.ts";
import { collectLines, type LineCollector, type PrintedLog } from "./printed.ts";

/** So much of each end of a log is compared. */
const END_BYTES = 8e6;
/** Over all logs. */
const MOST_SHAPES = 200_000;
/** rerack's own account of a failure, which no pass has. */
const NOT_COMPARED = /^(?:outcome\.log|ansible-(?:failures\.log|limit\.txt)|checks\.json)$/;

export interface Tap {
  /** Passes the sources on, and notes their lines as they are read. */
  tap(sources: AsyncIterable<Source>): AsyncIterable<Source>;
  logs: PrintedLog[];
}

/** With `kinds`, logs of other kinds are not kept. */
export function createTap(secrets: Secrets, warn: (message: string) => void, kinds?: Set<string>): Tap {
  const logs: PrintedLog[] = [];
  const clocks = new Map<string, Clocks | undefined>();
  let shapes = 0;

  async function* noted(source: Source): Bytes {
    const { file, path, text } = source;
    const stepClocks = clocks.get(/^(.*?)evidence\/hosts\//.exec(file)?.[1] ?? "/");
    const collector = collectLines(source, secrets, attemptStartOn(stepClocks, placeOf(path).host));
    yield* throughEnds(text, collector);
    const log = collector.end();
    if (kinds && !kinds.has(log.kind)) return;
    logs.push(log);
    shapes += log.lines.length;
  }

  async function* notedClocks({ file, text }: Source): Bytes {
    for await (const chunk of text) {
      clocks.set(file.slice(0, -CLOCKS.length), clocksIn(chunk.toString()));
      yield chunk;
    }
  }

  return {
    logs,
    async *tap(sources) {
      for await (const source of sources) {
        const name = basename(source.file);
        const isLog = name !== RUN_RECORD && !NOT_COMPARED.test(name) && !isStateFile(source.path);
        if (shapes > MOST_SHAPES) warn("The logs hold too many different lines, so only the first were compared.");
        if (name === CLOCKS) yield { ...source, text: notedClocks(source) };
        else yield isLog && shapes <= MOST_SHAPES ? { ...source, text: noted(source) } : source;
      }
    },
  };
}

/** Passes all chunks on, and gives the collector those at the two ends. */
async function* throughEnds(chunks: Bytes, collector: LineCollector): Bytes {
  const tail: Buffer[] = [];
  let [headBytes, tailBytes, skipped] = [0, 0, -1];
  for await (const chunk of chunks) {
    yield chunk;
    if (headBytes < END_BYTES) {
      headBytes += chunk.length;
      collector.push(chunk);
      continue;
    }
    tail.push(chunk);
    for (tailBytes += chunk.length; tailBytes > END_BYTES; ) {
      const dropped = tail.shift() as Buffer;
      tailBytes -= dropped.length;
      skipped = Math.max(0, skipped);
      for (let at = dropped.indexOf(10); at !== -1; at = dropped.indexOf(10, at + 1)) skipped++;
    }
  }
  if (skipped >= 0) collector.skip(skipped);
  for (const chunk of tail) collector.push(chunk);
}
