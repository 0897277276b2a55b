import { countOf, someOf } from "../../formats/text.ts";
import type { CheckResult } from "../../model/check.ts";
import { type CheckGroup, checkCountsText, groupChecks } from "../check-groups.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { placeOf } from "../wording.ts";
import { badge, details, fixNote, section, table } from "./page.ts";

/** Failed checks are left to the verdict. */
export function checksSection(results: CheckResult[]): Content {
  if (results.length === 0) return undefined;
  const groups = groupChecks(results);
  const warnings = groups.filter(({ status }) => status === "warn");
  const quiet = groups.filter(({ status }) => status === "pass" || status === "skip");
  return section(
    "Checks",
    markup`<p>${checkCountsText(results)}</p>`,
    warnings.length > 0 && checksTable(warnings),
    quiet.length > 0 &&
      details(
        quiet.some(({ status }) => status === "skip") ? "Passed and skipped checks" : "Passed checks",
        checksTable(quiet),
      ),
  );
}

export function checksTable(groups: CheckGroup[]): Markup {
  const rows = groups.map((group) => {
    const { status, id, message, hosts, fix } = group;
    const named = hosts.length > 1 ? `${countOf(hosts.length, "host")}: ${someOf(hosts, 50)}` : hosts[0];
    const where = [named, placeOf(group)].filter(Boolean).join(", ");
    return [badge(status), markup`<code>${id}</code>`, markup`${message}<small>${where}</small>${fixNote(fix)}`];
  });
  return table(["tight", "tight", "text"], rows);
}
