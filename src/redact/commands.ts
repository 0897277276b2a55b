// Secrets among a command's arguments, as a shell shows them and as Ansible lists them in JSON, Python or YAML.
import { type Scan, spansOf } from "./span.ts";

const QUOTE = String.raw`(?:\\{0,7}["'])?`;
/** From the end of one argument to the start of the next. */
const NEXT = String.raw`${QUOTE}(?:,(?:\s|\\n){0,60}(?:u(?=\\*'))?|\r?\n {0,60}- | {1,8})${QUOTE}`;
/** Any further arguments of the same command. */
const MORE = String.raw`(?:(?!&&|; | \| |["']\])[^\n]|(?<=,\r?)\n|\n(?= {0,60}- )){0,400}?`;
const FLAG = String.raw`(?<=[\s"'])`;
const ARGUMENT = String.raw`[^\s"'\\-][^\s"'\\]{0,200}`;
const PLAIN = String.raw`[^\s"'\\]+`;
/** In quotes, an argument may hold spaces. */
const VALUE = String.raw`((?<=[^\\]")(?:[^"\\\n]|\\.){1,200}|(?<=')[^'\n]{1,200}|(?<=")[^"\\\n]{1,200}|${PLAIN})`;
const LOGIN = String.raw`[\w.@+|$-]{1,128}:(${PLAIN})`;

/** By text that every match holds. The secret is the pattern's group. */
const COMMANDS = (
  [
    ["racadm", `racadm${MORE}${FLAG}-p(?:${NEXT})?${VALUE}`],
    ["ipmitool", `ipmitool${MORE}${FLAG}-P(?:${NEXT})?${VALUE}`],
    ["ipmitool", `ipmitool${MORE}${FLAG}set${NEXT}password${NEXT}\\d+${NEXT}${VALUE}`],
    ["sshpass", `sshpass${NEXT}-p(?:${NEXT})?${VALUE}`],
    [
      "login",
      `\\b(?:oc|podman|docker|skopeo|buildah|registry)${NEXT}login${MORE}${FLAG}-p(?:=${QUOTE}|${NEXT})${VALUE}`,
    ],
    ["curl", `curl${MORE}${FLAG}(?:-[A-Za-z]{0,8}[uU](?:${NEXT})?|--(?:proxy-)?user${NEXT})${LOGIN}`],
    [
      "htpasswd",
      `htpasswd${MORE}${FLAG}-(?=[A-Za-z]{0,5}n)(?=[A-Za-z]{0,5}b)[A-Za-z]+${NEXT}${ARGUMENT}${NEXT}${VALUE}`,
    ],
    [
      "htpasswd",
      `htpasswd${MORE}${FLAG}-(?![A-Za-z]{0,5}n)[A-Za-z]{0,5}b[A-Za-z]{0,5}(?:${NEXT}-[A-Za-z]{1,5}){0,4}(?:${NEXT}${ARGUMENT}){2}${NEXT}${VALUE}`,
    ],
    ["nmcli", `nmcli${MORE}${FLAG}(?:[\\w-]{1,30}\\.(?:psk|mka-cak|password)|password)${NEXT}${VALUE}`],
    // On one line, an option's own name gives its value away. In a list, the two are apart.
    [
      "--",
      `--(?:[a-z]{1,20}-){0,2}(?:password|passphrase|token|creds|activationkey|initPassword)(?=\\\\{0,7}["'],|\\r?\\n {0,60}- )${NEXT}(?!-)${VALUE}`,
    ],
  ] satisfies [string, string][]
).map(([hint, source]) => ({ hint, pattern: new RegExp(source, "g") }));

/** What `echo` hands to a command that sets or takes a password. Only the line's end tells. */
const PIPED =
  /\becho (?:-\w )?(?:\\{0,7}["'])?(?:[\w.-]{1,32}:)?([^\s"'\\|$][^\n"'\\|]{0,200}?)(?=(?:\\{0,7}["'])? ?\| ?(?:sudo )?(?:chpasswd|passwd --stdin|-S |[^\n|]{0,200}--password-stdin))/g;
const UNFINISHED = /(?: -[pP]| -[A-Za-z]{0,8}[uU] |--user )["' ]*(\S+)$|\becho ([^\n]{1,400})$/;

export function scanCommands(text: string): Scan {
  const spans = COMMANDS.flatMap(({ hint, pattern }) => (text.includes(hint) ? spansOf(text, pattern) : []));
  const [, afterFlag, afterEcho] = UNFINISHED.exec(text.slice(-700)) ?? [];
  return {
    spans: text.includes("echo ") ? spans.concat(spansOf(text, PIPED)) : spans,
    undecidedFrom: text.length - (afterFlag ?? afterEcho ?? "").length,
  };
}
