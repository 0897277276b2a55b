// The lines that no passing run printed, most telling first.
import type { EvidenceLine } from "../../model/diagnosis.ts";
import { quote } from "../ranking/quote.ts";
import type { LogRecord } from "../records/record.ts";
import type { Baseline, Usual } from "./baseline.ts";
import { isLasting, type PrintedLine, type PrintedLog } from "./printed.ts";
import { hashOf, phrasesOf } from "./shape.ts";

const MOST_SHOWN = 20;
/** Only the best are held against one another. */
const MOST_COMPARED = 400;
/** Lines that share this much of their words say the same. */
const ALIKE = 0.7;
const OPENING_WORDS = 6;

const TROUBLE =
  /^(?:§(?!0$|[23]0\d$)\d+|err(?:ors?|no)?|\w*(?:error|exception)|fail\w*|fatal|panic\w*|crit\w*|cannot|un(?:able|available|reachable|healthy|known|expected|supported|authorized|defined|recognized)|not?|none|never|t|denied|refus\w+|reject\w*|forbidden|invalid|illegal|bad|wrong|missing|timeout|timed|exceed\w*|expired|exhausted|corrupt\w*|mismatch\w*|conflict\w*|abort\w*|kill\w*|crash\w*|segfault|lost|down|dropp\w+|degraded|disabled|broken|stuck|blocked|insufficient|too|false|out|full|offline)$/;

const GOOD_NEWS = "§0 §200 ok true yes up on online ready healthy active running passed success succeeded done".split(
  " ",
);

interface Novelty {
  log: PrintedLog;
  record: LogRecord;
  words: Set<string>;
  /** The word that tells most. */
  key?: string;
  score: number;
}

export function unusualLines(logs: PrintedLog[], baseline: Baseline): EvidenceLine[] {
  const linesWith = new Map<string, number>();
  for (const { words } of logs.flatMap(({ lines }) => lines))
    for (const word of new Set(words)) linesWith.set(word, (linesWith.get(word) ?? 0) + 1);
  const found = logs.flatMap((log) => {
    const usual = baseline.usual.get(log.kind);
    return usual ? log.lines.flatMap((line) => noveltyOf(line, log, usual, linesWith) ?? []) : [];
  });
  // Where much of what a program says is new, each line of it tells little.
  const speakerOf = ({ log, record }: Novelty): string => record.unit ?? log.file;
  const counts = new Map<string, number>();
  for (const one of found) counts.set(speakerOf(one), (counts.get(speakerOf(one)) ?? 0) + 1);
  for (const one of found) one.score -= Math.log10(counts.get(speakerOf(one)) ?? 1) / 2;

  // Lines that open alike are one message about several things.
  const openings = new Map<string, number>();
  const best = found.sort(byScore).slice(0, MOST_COMPARED);
  for (const one of best) {
    const opening = [...one.words].slice(0, OPENING_WORDS).join(" ");
    one.score -= Math.min(3, 1.5 * (openings.get(opening) ?? 0));
    openings.set(opening, (openings.get(opening) ?? 0) + 1);
  }

  const shown: Novelty[] = [];
  for (const one of best.sort(byScore))
    if (shown.length < MOST_SHOWN && !shown.some((other) => isAlike(one.words, other.words))) shown.push(one);
  return shown.map(evidenceOf);
}

function byScore(a: Novelty, b: Novelty): number {
  return b.score - a.score;
}

function noveltyOf(
  line: PrintedLine,
  log: PrintedLog,
  usual: Usual,
  linesWith: Map<string, number>,
): Novelty | undefined {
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
  const news = [...new Set(words.filter((word, index) => isNew[index] && word !== "0"))];
  const strange = news.filter((word) => !usual.phrases.has(hashOf([word])));
  const troubles = news.filter((word) => TROUBLE.test(word));
  // The kubelet says "failed" all day.
  const rareTrouble = troubles.find((word) => !usual.phrases.has(hashOf([record.unit ?? "", word])));
  const reversal = words.findIndex((_, index) => isNew[index] && isReversal(words, index, usual));
  // A word that many of the new lines have is a name.
  const strangeness = strange.reduce((sum, word) => sum + 1 / (linesWith.get(word) ?? 1), 0);
  const score = [
    reversal === -1 ? 0 : 5,
    rareTrouble ? 2 : troubles.length > 0 ? 1 : 0,
    Math.min(5, (12 * strangeness) / Math.sqrt(words.length + 30)),
    (3 * news.length) / (new Set(words).size + 1),
    isLasting(line, log) ? 2 : 0,
    // What was not followed by much else had less time to clear.
    line.last.line / log.end.line,
  ].reduce((sum, part) => sum + part);
  const key = words[reversal] ?? rareTrouble ?? troubles[0] ?? strange[0] ?? news[0];
  return { log, record, words: new Set(words), key, score };
}

/** With good news in place of this word, passes have the same line. */
function isReversal(words: string[], index: number, usual: Usual): boolean {
  const word = words[index] ?? "";
  const stem = /^(?:un|in|dis|de)(\w{4,})/.exec(word)?.[1];
  const others = [...(stem ? [[stem]] : []), ...(TROUBLE.test(word) ? [[], ...GOOD_NEWS.map((good) => [good])] : [])];
  return others.some((other) => usual.values.has(hashOf(words.toSpliced(index, 1, ...other))));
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
