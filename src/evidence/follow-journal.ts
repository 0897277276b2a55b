import { journalEntryOf } from "../formats/journal-json.ts";
import { splitLines } from "../formats/lines.ts";
import { quoteCommand } from "../formats/text.ts";
import type { Follow } from "./follow-host.ts";
import type { Position } from "./watched-log.ts";

const LONGEST_ENTRY = 1024 * 1024;

// Prints the boot's id, the host's clock and uptime, and whether the journal still holds the cursor.
const LOOK = `
  kept=no; [ -n "$1" ] && [ "$(journalctl --cursor="$1" -o export 2>/dev/null | head -n 1)" = "__CURSOR=$1" ] && kept=yes
  echo "$(cat /proc/sys/kernel/random/boot_id) $(date +%s.%N) $(cut -d' ' -f1 /proc/uptime) $kept"`;

export function followJournal(units: string[], onlyIf: string[] | undefined): Follow {
  return async (log, run, onPlaced) => {
    const guard = onlyIf ? `${quoteCommand(onlyIf)} >/dev/null 2>&1 || exit 1` : "";
    const look = await run(["sh", "-c", `${guard}${LOOK}`, "sh", log.position.cursor ?? ""]);
    if (look.exitCode !== 0) return;
    const [boot = "", clock, uptime, kept] = look.stdout.trim().split(" ");
    const host = { boot, clock: Number.parseFloat(clock ?? ""), uptime: Number(uptime), hasCursor: kept === "yes" };
    const start = startOf(log.position, host, Date.now());
    if (!log.position.source) log.append(Buffer.alloc(0), { source: boot });
    onPlaced();

    let text = "";
    let cursor: string | undefined;
    // An entry that a lost connection cuts in two is dropped with the splitter, and read again.
    const entries = splitLines((json) => {
      const entry = readEntry(json);
      text += entry?.text ?? "";
      cursor = entry?.cursor ?? cursor;
    }, LONGEST_ENTRY);
    const follow = ["journalctl", "--follow", "--no-tail", "--all", "--quiet", "--output=json"];
    await run([...follow, ...start, ...units.map((unit) => `--unit=${unit}`)], (chunk) => {
      entries.push(chunk);
      if (text !== "") log.append(Buffer.from(text), { source: boot, cursor });
      text = "";
    });
  };
}

interface HostState {
  boot: string;
  clock: number;
  uptime: number;
  hasCursor: boolean;
}

/** The two clocks may differ by hours, so only the time that has passed here is carried over. */
function startOf({ since, source, cursor }: Position, host: HostState, now: number): string[] {
  if (cursor && (host.hasCursor || source === host.boot)) return ["--merge", `--after-cursor=${cursor}`];
  const elapsed = (now - since) / 1000;
  const hasBootedSince = (source !== undefined && source !== host.boot) || host.uptime < elapsed;
  return hasBootedSince ? ["--boot"] : ["--boot", `--since=@${(host.clock - elapsed).toFixed(3)}`];
}

/** One entry of `journalctl -o json`, as lines like those of `-o short-iso`. */
export function readEntry(json: string): { text: string; cursor: string } | undefined {
  const { cursor, prefix, lines = [] } = journalEntryOf(json) ?? {};
  return cursor === undefined ? undefined : { cursor, text: lines.map((line) => `${prefix}${line}\n`).join("") };
}
