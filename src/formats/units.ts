const SECONDS_PER: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
const SIZE_PREFIXES = "kmgt";

/** Reads `90s`, `20m`, `1h30m` or `2d` as seconds. A bare number is ambiguous, so only 0 may lack a unit. */
export function parseDuration(text: string): number | undefined {
  const compact = text.replaceAll(" ", "").toLowerCase();
  if (compact === "0") return 0;
  if (!/^(\d{1,9}(\.\d{1,9})?(ms|[smhd])){1,5}$/.test(compact)) return undefined;
  const parts = [...compact.matchAll(/([\d.]+)(ms|[smhd])/g)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (SECONDS_PER[unit] ?? 0), 0);
}

/** The two largest units: `45s`, `3m05s`, `1h20m`, `2d03h`. */
export function formatDuration(seconds: number): string {
  const whole = Math.max(0, Math.round(seconds));
  const pair = (size: number, large: string, step: number, small: string): string =>
    `${Math.floor(whole / size)}${large}${String(Math.floor((whole % size) / step)).padStart(2, "0")}${small}`;
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return pair(60, "m", 1, "s");
  return whole < 86_400 ? pair(3600, "h", 60, "m") : pair(86_400, "d", 3600, "h");
}

/** Reads `500kB`, `20MB` or `1GiB` as bytes. */
export function parseSize(text: string): number | undefined {
  const match = /^(\d{1,15}(?:\.\d{1,9})?) ?(?:([kmgt])(i?))?b?$/i.exec(text.trim());
  if (!match) return undefined;
  const [, amount, prefix, binary] = match;
  const power = prefix ? SIZE_PREFIXES.indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(amount) * (binary ? 1024 : 1000) ** power);
}

export function formatSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** For a time that is read elsewhere, and so must name its zone. */
export function utcTime(at: string): string {
  return `${at.slice(0, 16).replace("T", " ")} UTC`;
}
