import type { TriedRelease } from "../model/release.ts";
import { type Cell, joinBlocks, renderTable } from "./layout.ts";
import { type Destination, styleFor } from "./style.ts";

export function renderReleases(releases: TriedRelease[], stream: Destination = process.stdout): string {
  if (releases.length === 0) return "No builds.\n";
  const head = ["BUILD", "PHASE", "HERE", "CAUSE", "LATEST RUN"].map((text): Cell => ({ text, tone: "bold" }));
  const rows = releases.map(({ version, phase = "", result = "", category = "", run = "", passed, failed }): Cell[] => {
    const text = passed + failed > 1 ? `${passed} passed, ${failed} failed` : result;
    return [version, phase, { text, tone: result === "passed" ? "green" : "red" }, category, run];
  });
  return joinBlocks(renderTable([head, ...rows], styleFor(stream), []));
}
