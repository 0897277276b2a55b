// The lines that no passing run printed, most telling first.
import type { EvidenceLine } from "../../model/diagnosis.ts";
import { quote } from "../ranking/quote.ts";
import type { LogRecord } from "../records/record.ts";
import type { Baseline, Usual } from "./baseline.ts";
import { isLasting, type PrintedLine, type PrintedLog } from "./printed.ts";
import { phrasesOf } from "./shape.ts";

const MOST_SHOWN = 20;
/** Only the best are held against one another. */
const MOST_COMPARED = 400;
/** Lines that share this much of their words say the same. */
const ALIKE = 0.7;

const TROUBLE =
  /^(?:§(?!0$|[23]0\d$)\d+|err(?:ors?|no)?|\w*(?:error|exception)|fail\w*|fatal|panic\w*|crit\w*|cannot|un(?:able|available|reachable|healthy|known|expected|supported|authorized|defined|recognized)|not?|none|never|t|denied|refus\w+|reject\w*|forbidden|invalid|illegal|bad|wrong|missing|timeout|timed|exceed\w*|expired|exhausted|corrupt\w*|mismatch\w*|conflict\w*|abort\w*|kill\w*|crash\w*|segfault|lost|down|dropp\w+|degraded|disabled|broken|stuck|blocked|insufficient|too|false|out|full|offline)$/;

interface Novelty {
  log: PrintedLog;
  record: LogRecord;
  words: Set<string>;
  /** The first word that is new, or the first of trouble among them. */
  key?: string;
  score: number;
}

export function unusualLines(logs: PrintedLog[], baseline: Baseline): EvidenceLine[] {
  const found = logs.flatMap((log) => {
    const usual = baseline.usual.get(log.kind);
    return usual ? log.lines.flatMap((line) => noveltyOf(line, log, usual) ?? []) : [];
  });
  // Where much of what a program says is new, each line of it tells little.
  const speakerOf = ({ log, record }: Novelty): string => record.unit ?? log.file;
  const counts = new Map<string, number>();
  for (const one of found) counts.set(speakerOf(one), (counts.get(speakerOf(one)) ?? 0) + 1);
  for (const one of found) one.score -= Math.log10(counts.get(speakerOf(one)) ?? 1);

  const shown: Novelty[] = [];
  for (const one of found.sort((a, b) => b.score - a.score).slice(0, MOST_COMPARED))
    if (shown.length < MOST_SHOWN && !shown.some((other) => isAlike(one.words, other.words))) shown.push(one);
  return shown.map(evidenceOf);
}

function noveltyOf(line: PrintedLine, log: PrintedLog, usual: Usual): Novelty | undefined {
  const { hash, words, record, variant, isEarlier } = line;
  if (isEarlier) return undefined;
  const values = usual.values.get(hash);
  if (values !== undefined) {
    // One pass cannot show that a number is always the same.
    const isSteady = values !== 0 && usual.passes > 1 && usual.counts.get(hash) === usual.passes;
    const changed = line.values === values ? variant : record;
    return isSteady && changed ? { log, record: changed, words: new Set(words), score: 1.5 } : undefined;
  }
  const isNew = phrasesOf(words).map((phrase) => !usual.phrases.has(phrase));
  const news = words.filter((word, index) => isNew[index] && word !== "0");
  const trouble = news.find((word) => TROUBLE.test(word));
  const score = [
    trouble ? 3 : words.some((word) => TROUBLE.test(word)) ? 1 : 0,
    Math.min(2, news.length / 3),
    { fatal: 1, error: 1, warning: 0.5, info: 0, debug: -0.5 }[record.level ?? "info"],
    isLasting(line, log) ? 1 : 0,
    // Of two that tell as much, the earlier is more likely the cause.
    -0.2 * (record.line / log.end.line),
  ].reduce((sum, part) => sum + part);
  return { log, record, words: new Set(words), key: trouble ?? news[0], score };
}

function isAlike(one: Set<string>, other: Set<string>): boolean {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared / (one.size + other.size - shared) >= ALIKE;
}

function evidenceOf({ log, record, key = "" }: Novelty): EvidenceLine {
  const text = record.text.trim().replace(/\s+/g, " ");
  const host = log.host ?? record.host;
  const at = Math.max(0, text.toLowerCase().indexOf(key.replace("§", "")));
  return { file: log.file, line: record.line, text: quote(text, at), ...(host && { host }) };
}
