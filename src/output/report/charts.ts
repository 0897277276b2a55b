// Inline SVG. Positions are percentages, so a chart follows the page's width while its text keeps its size.
import { formatDuration } from "../../formats/units.ts";
import { type Markup, markup } from "../markup.ts";

const THINNEST_PERCENT = 0.6;
const ROUND_SECONDS = [2, 4, 10, 20, 30, 60, 120, 240, 360, 600, 1200, 1800, 2400, 3600];

export interface Segment {
  /** The class that gives it its colour. */
  tone: string;
  start: number;
  size: number;
}

export interface Point {
  /** The number of its run, from 1. */
  run: number;
  seconds: number;
  tone: string;
  label: string;
}

/** A horizontal bar whose full length stands for `total`. */
export function bar(segments: Segment[], total: number, label: string): Markup {
  const shapes = segments.map(({ tone, start, size }) => {
    const width = Math.max(THINNEST_PERCENT, share(size, total));
    const x = Math.min(share(start, total), 100 - width);
    return markup`<rect class="${tone}" x="${percent(x)}" width="${percent(width)}" height="100%"/>`;
  });
  return markup`<svg class="bar" role="img"><title>${label}</title>${shapes}</svg>`;
}

/** Durations by run, on a scale from zero, with a dashed line at `median`. */
export function plot(points: Point[], runs: number, median: number | undefined, label: string): Markup {
  const longest = points.reduce((most, { seconds }) => Math.max(most, seconds), 0);
  const top = ROUND_SECONDS.find((seconds) => seconds >= longest) ?? Math.ceil(longest / 1800) * 1800;
  const x = (run: number): string => percent(share(run - 0.5, runs));
  const y = (seconds: number): string => percent(100 - share(seconds, top));
  const rule = (seconds: number, name = ""): Markup =>
    markup`<line class="${name}" x1="0" x2="100%" y1="${y(seconds)}" y2="${y(seconds)}"/>`;
  const scale = [0, top / 2, top].map(
    (seconds) =>
      markup`${rule(seconds)}<text x="-8" y="${y(seconds)}" dy="4" text-anchor="end">${formatDuration(seconds).replace(/(?<=\D)00\D$/, "")}</text>`,
  );
  const ticks = [...new Set([1, ...[1, 2, 3, 4].map((quarter) => Math.ceil((runs * quarter) / 4))])].map(
    (run) => markup`<text x="${x(run)}" y="100%" dy="16" text-anchor="middle">${run === 1 ? "run 1" : run}</text>`,
  );
  const radius = runs > 300 ? 1.5 : runs > 40 ? 2.5 : 4;
  const dots = points.map(
    (point) =>
      markup`<circle class="${point.tone}" cx="${x(point.run)}" cy="${y(point.seconds)}" r="${radius}"><title>${point.label}</title></circle>`,
  );
  return markup`<div class="plot"><svg role="img" aria-label="${label}">${scale}${ticks}${median !== undefined && rule(median, "median")}${dots}</svg></div>`;
}

function share(part: number, total: number): number {
  return total > 0 ? Math.min(100, Math.max(0, (100 * part) / total)) : 0;
}

function percent(value: number): string {
  return `${Number(value.toFixed(2))}%`;
}
