import type { HostStatus } from "../model/host-status.ts";
import { type Cell, joinBlocks, renderTable } from "./layout.ts";
import { type Destination, styleFor, type Tone } from "./style.ts";
import { localTime } from "./wording.ts";

const TONES: Record<HostStatus["state"], Tone> = { free: "green", running: "cyan", held: "yellow" };

const time = (at: string | undefined): string => (at ? localTime(at).slice(0, 16) : "");

const COLUMNS: Record<string, (host: HostStatus) => string | undefined> = {
  HOST: ({ name }) => name,
  PLAN: ({ plan }) => plan,
  STATE: ({ state }) => state,
  BY: ({ by }) => by,
  SINCE: ({ since }) => time(since),
  UNTIL: ({ until }) => time(until),
  RUN: ({ run }) => run,
  WAITING: ({ waiting }) => waiting.join(" "),
  LAST: ({ last }) => last && [last.status, last.category && `(${last.category})`].filter(Boolean).join(" "),
  NOTE: ({ note }) => note,
};

export function renderStatus(hosts: HostStatus[], stream: Destination = process.stdout): string {
  if (hosts.length === 0) return "No host is locked, held or has been used. Name a plan to see its hosts.\n";
  const isOfOnePlan = hosts.every(({ plan }) => plan === hosts[0]?.plan);
  const columns = Object.entries(COLUMNS).filter(([title, cell]) =>
    title === "PLAN" ? !isOfOnePlan : hosts.some(cell),
  );
  const head = columns.map(([title]): Cell => ({ text: title, tone: "bold" }));
  const rows = hosts.map((host) =>
    columns.map(
      ([title, cell]): Cell => ({ text: cell(host) ?? "", tone: title === "STATE" ? TONES[host.state] : undefined }),
    ),
  );
  const flexible = columns.flatMap(([title], index) => (["PLAN", "WAITING"].includes(title) ? [index] : []));
  return joinBlocks(renderTable([head, ...rows], styleFor(stream), flexible));
}
