// The lines that no passing run printed, most telling first.
import type { EvidenceLine } from "../../model/diagnosis.ts";
import type { Match, Matcher } from "../matching/matcher.ts";
import { quote } from "../ranking/quote.ts";
import { type LogRecord, timeOf } from "../records/record.ts";
import type { Baseline, Usual } from "./baseline.ts";
import { isLasting, type PrintedLine, type PrintedLog, spanOf } from "./printed.ts";
import { hashOf, phrasesOf } from "./shape.ts";

const MOST_SHOWN = 20;
/** Only the best are held against one another. */
const MOST_COMPARED = 400;
/** Lines that share this much of their words say the same. */
const ALIKE = 0.7;
const OPENING_WORDS = 6;
const OUTLASTING = { count: 5, seconds: 180, times: 3 };

const TROUBLE =
  /^(?:§(?!0$|[23]0\d$)\d+|err(?:ors?|no)?|\w*(?:error|exception)|fail\w*|fatal|panic\w*|crit\w*|cannot|un(?:able|available|reachable|healthy|known|expected|supported|authorized|defined|recognized)|not?|none|never|t|denied|refus\w+|reject\w*|forbidden|invalid|illegal|bad|wrong|missing|timeout|timed|exceed\w*|expired|exhausted|corrupt\w*|mismatch\w*|conflict\w*|abort\w*|kill\w*|crash\w*|segfault|lost|down|dropp\w+|degraded|disabled|broken|stuck|blocked|insufficient|too|false|out|full|offline|faults?|faulty|hang|hung|stall\w*|slow\w*|overflow\w*|overrun|reached|resett?(?:ing)?|giving)$/;

const GOOD_NEWS = [
  ...["§0", "§200", "ok", "true", "yes", "up", "on", "online", "ready", "healthy", "active", "running", "enabled"],
  ...["passed", "success", "successful", "successfully", "succeeded", "done"],
];
/** Two words in place of one make this many new phrases. */
const ONE_CHANGE = 4;

interface Novelty {
  log: PrintedLog;
  record: LogRecord;
  words: Set<string>;
  /** The word that tells most. */
  key?: string;
  score: number;
}

/** `matcher` knows what healthy hosts print, also where these passes happen not to. */
export function unusualLines(logs: PrintedLog[], baseline: Baseline, matcher?: Matcher): EvidenceLine[] {
  const linesWith = new Map<string, number>();
  for (const { words } of logs.flatMap(({ lines }) => lines))
    for (const word of new Set(words)) linesWith.set(word, (linesWith.get(word) ?? 0) + 1);
  const found = logs.flatMap((log) => {
    const usual = baseline.usual.get(log.kind);
    return usual ? log.lines.flatMap((line) => noveltyOf(line, log, usual, linesWith) ?? []) : [];
  });
  // Where much of what a program says is new, each line of it tells little. So it is with a burst, such as its start.
  for (const group of groupsOf(found, speakerOf)) for (const one of group) one.score -= 0.5 * Math.log10(group.length);
  for (const group of groupsOf(found, momentOf)) for (const one of group) one.score -= Math.log10(group.length);

  const best = found.sort(byScore).slice(0, MOST_COMPARED);
  for (const one of best) if (matcher?.match(one.record.text).some(isHarmless)) one.score -= 6;
  // One message about several things, or one event, should not fill the list.
  for (const keyOf of [openingOf, momentOf])
    for (const group of groupsOf(best.sort(byScore), keyOf))
      for (const [place, one] of group.entries()) one.score -= Math.min(3, 1.5 * place);

  const shown: Novelty[] = [];
  for (const one of best.sort(byScore))
    if (shown.length < MOST_SHOWN && !shown.some((other) => isAlike(one.words, other.words))) shown.push(one);
  return shown.map(evidenceOf);
}

function groupsOf(all: Novelty[], keyOf: (one: Novelty) => string | undefined): Novelty[][] {
  const groups = new Map<string, Novelty[]>();
  for (const one of all) {
    const key = keyOf(one);
    if (key !== undefined && !groups.get(key)?.push(one)) groups.set(key, [one]);
  }
  return [...groups.values()];
}

function speakerOf({ log, record }: Novelty): string {
  return record.unit ?? log.file;
}

/** The same ten seconds of one program in a journal. A command's errors all come at its end. */
function momentOf({ record: { unit, host, stamp = "" } }: Novelty): string | undefined {
  return unit && `${host} ${unit} ${Math.floor((timeOf(stamp) ?? 0) / 10)}`;
}

/** The place in a Kubernetes component's source that printed it, or else its first words. */
function openingOf({ record, words }: Novelty): string {
  return /^\w+\.go:\d+\]/.exec(record.body)?.[0] ?? [...words].slice(0, OPENING_WORDS).join(" ");
}

function isHarmless({ signature, role }: Match): boolean {
  return role === "match" && signature.means === "harmless";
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
    if (outlasts(line, log, usual)) {
      const key = words.find((word) => TROUBLE.test(word));
      return { log, record, words: new Set(words), key, score: key ? 9 : 3 };
    }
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
  const isOneChange = isNew.filter(Boolean).length <= ONE_CHANGE;
  const reversal = words.findIndex((_, index) => isNew[index] && isReversal(words, index, usual, isOneChange));
  // A word that many of the new lines have is a name.
  const strangeness = strange.reduce((sum, word) => sum + 1 / (linesWith.get(word) ?? 1), 0);
  const score = [
    reversal === -1 ? 0 : 6,
    rareTrouble ? 2 : troubles.length > 0 ? 1 : 0,
    Math.min(5, (12 * strangeness) / Math.sqrt(words.length + 30)),
    (5 * news.length) / (new Set(words).size + 1),
    isLasting(line, log) ? 2 : 0,
    record.unit && (record.level === "info" || record.level === "debug") && reversal === -1 ? -1.5 : 0,
    // A dump of an object has many new words, and says little.
    -2 * Math.max(0, Math.log2(words.length / 32)),
    // What was not followed by much else had less time to clear.
    (2 * line.last.line) / log.end.line,
  ].reduce((sum, part) => sum + part);
  const key = words[reversal] ?? rareTrouble ?? troubles[0] ?? strange[0] ?? news[0];
  return { log, record, words: new Set(words), key, score };
}

/** Passes have it only for a while. Here it goes on for much longer, and to the end. */
function outlasts(line: PrintedLine, log: PrintedLog, usual: Usual): boolean {
  if (line.count < OUTLASTING.count || usual.lasting.has(line.hash)) return false;
  const least = Math.max(OUTLASTING.seconds, OUTLASTING.times * (usual.spans.get(line.hash) ?? 0));
  return spanOf(line) >= least && isLasting(line, log);
}

/** With good news in place of this word, passes have the same line. Where little else is new, any word will do, or two. */
function isReversal(words: string[], index: number, usual: Usual, isOneChange: boolean): boolean {
  const isUsualWith = (length: number, ...other: string[]): boolean =>
    usual.values.has(hashOf(words.toSpliced(index, length, ...other)));
  const stem = /^(?:un|in|dis|de)(\w{4,})/.exec(words[index] ?? "")?.[1];
  const isTrouble = TROUBLE.test(words[index] ?? "");
  if ((stem && isUsualWith(1, stem)) || (isTrouble && isUsualWith(1))) return true;
  if (GOOD_NEWS.includes(words[index] ?? "")) return false;
  const lengths = isOneChange ? [1, 2] : isTrouble ? [1] : [];
  return lengths.some((length) => GOOD_NEWS.some((good) => isUsualWith(length, good)));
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
