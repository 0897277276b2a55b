import { countOf, printable, someOf } from "../formats/text.ts";
import type { Check, CheckResult, CheckStatus } from "../model/check.ts";
import { type CheckGroup, checkCountsText, groupChecks, skipFlags } from "./check-groups.ts";
import { joinBlocks, pad, renderTable, wrap } from "./layout.ts";
import { type Destination, type Style, styleFor, type Tone } from "./style.ts";
import { placeOf } from "./wording.ts";

const MARKS: Record<CheckStatus, { text: string; tone: Tone }> = {
  fail: { text: "FAIL", tone: "red" },
  warn: { text: "warn", tone: "yellow" },
  skip: { text: "skip", tone: "dim" },
  pass: { text: "ok", tone: "green" },
};
const INDENT = " ".repeat(6);

export function renderChecks(results: CheckResult[], stream: Destination = process.stdout): string {
  if (results.length === 0) return "No check applies.\n";
  const style = styleFor(stream);
  const groups = groupChecks(results);
  const quiet = groups.filter(({ status }) => status === "skip" || status === "pass");
  return joinBlocks(
    ...groups.filter((group) => !quiet.includes(group)).map((group) => problemLines(group, style)),
    renderTable(
      quiet.map((group) => [{ ...MARKS[group.status], text: pad(MARKS[group.status].text, 4) }, group.id, gist(group)]),
      style,
      [2],
    ),
    [`Checks: ${checkCountsText(results)}.`, ...overruleLines(results)],
  );
}

/** The failed checks in full, a block each. */
export function failedCheckBlocks(results: CheckResult[], style: Style): string[][] {
  return groupChecks(results.filter(({ status }) => status === "fail")).map((group) => problemLines(group, style));
}

export function overruleLines(results: CheckResult[]): string[] {
  const flags = skipFlags(results);
  return flags ? [`To go ahead anyway, add: ${printable(flags)}`] : [];
}

export function problemLines(group: CheckGroup, style: Style): string[] {
  const { text, tone } = MARKS[group.status];
  const place = placeOf(group);
  const where = [printable(someOf(group.hosts)), place && style.path(place)].filter(Boolean).join("  ");
  const room = style.width - INDENT.length;
  const fix = group.fix ? wrap(group.fix, room - 5) : [];
  const title = `${style.paint(tone, text)}  ${style.paint("bold", printable(group.id))}`;
  const beforeWhere = group.id.length + 2 + where.length > room ? `\n${INDENT}` : "  ";
  return [
    ...(where ? title + beforeWhere + style.paint("cyan", where) : title).split("\n"),
    ...wrap(group.message, room).map((line) => INDENT + line),
    ...fix.map((line, index) => `${INDENT}${index === 0 ? style.paint("bold", "Fix:") : "    "} ${line}`),
  ];
}

function gist({ hosts, count, message }: CheckGroup): string {
  const [host] = hosts;
  const first = host && !message.includes(host) ? `${host}: ${message}` : message;
  if (hosts.length > 1) return `${countOf(hosts.length, "host")}, such as ${first}`;
  return count > 1 ? `${first} (and ${count - 1} more)` : first;
}

export function renderCheckList(checks: Check[], stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const idWidth = Math.max(2, ...checks.map(({ id }) => id.length)) + 2;
  const lead = (id: string, stage: string): string => pad(printable(id), idWidth) + pad(stage, 10);
  const rows = checks.flatMap(({ id, stage, summary }) =>
    wrap(summary, style.width - idWidth - 10).map(
      (line, index) => (index === 0 ? lead(id, stage) : lead("", "")) + line,
    ),
  );
  return joinBlocks([style.paint("bold", `${lead("ID", "STAGE")}WHAT IT CHECKS`), ...rows]);
}
