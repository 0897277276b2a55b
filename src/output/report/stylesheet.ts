export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1c2128; --muted: #59636e; --line: #dde1e6; --well: #f0f2f5; --link: #0a5cc2;
  --passed: #17753a; --failed: #c4222f; --warned: #8f5c00; --plain: #3d6fb4; --calm: #7cc497;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --card: #181d24; --text: #e4e9ef; --muted: #9aa5b1; --line: #2e3640; --well: #222932; --link: #6cb0ff;
    --passed: #56c878; --failed: #ff7b76; --warned: #e0ab3c; --plain: #74a7ee; --calm: #2c7046;
  }
}
.passed, .pass, .complete { --tone: var(--passed); --fill: var(--calm); }
.failed, .fail, .unreachable { --tone: var(--failed); --fill: var(--failed); }
.refused, .interrupted, .warn, .partial { --tone: var(--warned); --fill: var(--warned); }
.running, .plain { --tone: var(--plain); --fill: var(--plain); }
.skip { --tone: var(--muted); --fill: var(--line); }

* { box-sizing: border-box; }
body {
  max-width: 72rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere;
}
a { color: var(--link); }
p { margin: .4rem 0; }
h1 { margin: 0; font-size: 1.45rem; line-height: 1.3; }
h2 { margin: 0 0 .6rem; font-size: .8rem; letter-spacing: .06em; text-transform: uppercase; color: var(--muted); }
h3 { margin: 1rem 0 .3rem; font-size: 1rem; }
h2 + h3 { margin-top: 0; }
header, section { margin-bottom: 1rem; padding: 1rem 1.25rem; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
header { border-top: 4px solid var(--tone); }
header p { display: flex; flex-wrap: wrap; gap: 0 1.25rem; margin-bottom: 0; color: var(--muted); font-size: .9rem; }
code, pre { font: .85rem/1.45 ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
pre { margin: .15rem 0 .6rem; padding: .5rem .75rem; background: var(--well); border-radius: 6px; white-space: pre-wrap; max-height: 14rem; overflow: auto; }
small, .muted { color: var(--muted); }
small { display: block; font-size: .85rem; font-weight: 400; }
.lead { margin: 0 0 .2rem; font-size: 1.15rem; font-weight: 600; }
.fix { padding: .5rem .75rem; border-left: 3px solid var(--plain); background: var(--well); white-space: pre-line; }
.badge {
  display: inline-block; padding: 0 .55em; border: 1px solid var(--tone); border-radius: 1em; color: var(--tone);
  font-size: .78rem; font-weight: 600; white-space: nowrap; vertical-align: .08em;
}
h1 .badge { margin-right: .3rem; padding: .15em .7em; background: var(--tone); color: var(--card); text-transform: uppercase; vertical-align: .25em; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .4rem 1.25rem; margin: .75rem 0 0; }
dt { color: var(--muted); }
dd { margin: 0; }
dd > p:first-child { margin-top: 0; }
ul { margin: 0; padding-left: 1.2rem; }
summary { margin-top: .5rem; color: var(--link); cursor: pointer; }
td summary { margin: 0; color: var(--muted); font-size: .85rem; }

.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th { color: var(--muted); font-size: .8rem; font-weight: 600; text-align: left; white-space: nowrap; }
th, td { padding: .35rem .9rem .35rem 0; vertical-align: top; }
th:last-child, td:last-child { padding-right: 0; }
tr + tr td, thead + tbody td { border-top: 1px solid var(--line); }
.tight, .number { width: 1%; white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.status { width: 6.5rem; white-space: nowrap; }
.time { width: 5rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.text { min-width: 8rem; }
.state { width: 14rem; min-width: 9rem; }
td.build, td.causes { min-width: 9rem; font-size: .85rem; }
.runs { width: 17.5rem; min-width: 9rem; }
.runs .strip { margin: .35rem 0 .2rem; }
.chart { width: 36%; min-width: 5rem; }

svg { display: block; width: 100%; overflow: visible; }
svg rect, svg circle { fill: var(--fill); }
svg text { fill: var(--muted); font-size: 11px; }
svg line { stroke: var(--line); }
svg .median { stroke: var(--muted); stroke-dasharray: 4 3; }
.bar { height: 12px; margin-top: 5px; background: var(--well); border-radius: 3px; overflow: hidden; }
.plot { margin: .75rem 1rem 1.75rem 3.25rem; }
.plot svg { height: 90px; }
.plot .passed { --fill: var(--plain); }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 0 1rem; }
figure { margin: .3rem 0; }
figcaption { font-weight: 600; }
figcaption small { display: inline; margin-left: .5rem; }
.figures { display: flex; flex-wrap: wrap; gap: .5rem 3rem; margin-bottom: .75rem; }
.figures b { display: block; font-size: 1.9rem; line-height: 1.2; color: var(--tone, var(--text)); }
.strip { display: flex; flex-wrap: wrap; gap: 3px; }
.strip > * { width: 18px; height: 18px; border-radius: 3px; background: var(--fill); color: var(--card); font-size: 12px; line-height: 18px; text-align: center; text-decoration: none; }
.strip.dense { gap: 2px; }
.strip.dense > * { width: 11px; height: 11px; border-radius: 2px; font-size: 9px; line-height: 11px; }
.strip .failed::before { content: "\\d7"; }
.strip .refused::before, .strip .interrupted::before { content: "\\2013"; }
@media (max-width: 40rem) {
  header, section { padding: .75rem; }
  dl { grid-template-columns: minmax(0, 1fr); gap: .1rem; }
  .status, .time { width: 1%; }
}
@media print { * { print-color-adjust: exact; } section { break-inside: avoid; } }
`;
