import { contains, parseAddress } from "../../../checks/addresses.ts";
import { fail, pass, skip, warn } from "../../../checks/verdicts.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import { messageOf } from "../../../model/errors.ts";
import { withDeadline } from "../../../process/timers.ts";
import type { Bootstrap } from "../bootstrap.ts";
import { OAM, subnetsOf } from "../networks.ts";
import { OPENRC, systemCommand } from "../system-command.ts";
import { bootstrapCheck, type Scope } from "./bootstrap-check.ts";
import { passwordName } from "./password.ts";

const FINAL_FLAGS = "/etc/platform/.initial_config_complete /opt/platform/config/*/.bootstrap_finalized";
const PASSWORD_RULES = "/etc/keystone/password-rules.conf";
/** The `system` command is slow to start. */
const SYSTEM_SECONDS = 60;

/** Gives a command's output, or undefined where it fails. */
type Ask = (command: string[], options?: { become?: boolean; seconds?: number }) => Promise<string | undefined>;

export const controllerChecks: Check[] = [
  controllerCheck(
    {
      id: "starlingx-oam-interface",
      summary: "An interface of the controller already has an address in the OAM subnet",
      stage: "host",
    },
    judgeInterface,
  ),
  controllerCheck(
    { id: "starlingx-password-rules", summary: "admin_password meets the controller's own rule", stage: "host" },
    judgePasswordRule,
  ),
  controllerCheck(
    {
      id: "starlingx-replay",
      summary: "The controller can still be bootstrapped, and no application blocks a replay",
      stage: "leftover",
    },
    judgeReplay,
  ),
];

function controllerCheck(
  check: Omit<Check, "probes">,
  judge: (ask: Ask, bootstrap: Bootstrap, scope: Scope) => Promise<Verdict>,
): Check {
  return bootstrapCheck(check, async (bootstrap, scope) => {
    const { host } = bootstrap;
    const { lab, call, signal } = scope;
    if (!host) return call ? [skip("There is no known way to log in to the controller.")] : [];
    const ask: Ask = async (command, { become, seconds = lab.plan.checkTimeoutSeconds } = {}) => {
      const result = await withDeadline(seconds, (signal) => lab.ssh.exec(host, command, { become, signal }), signal);
      return result.exitCode === 0 ? result.stdout : undefined;
    };
    return [
      await judge(ask, bootstrap, scope).catch((error) => skip(`The controller does not answer: ${messageOf(error)}`)),
    ];
  });
}

async function judgeInterface(ask: Ask, { overrides }: Bootstrap): Promise<Verdict> {
  const subnets = subnetsOf(overrides, OAM).filter((subnet) => subnet !== undefined);
  const output = await ask(["ip", "-o", "address", "show"]);
  if (subnets.length === 0 || output === undefined) return skip("The OAM subnet or the addresses cannot be read.");
  const addresses = [...output.matchAll(/ inet6? ([^/ ]+)/g)].flatMap(([, text]) => parseAddress(text) ?? []);
  const found = addresses.find((address) => subnets.some((subnet) => contains(subnet, address)));
  if (found) return pass(`The controller has the OAM address ${found.text}.`);
  return warn(
    `No interface of the controller has an address in the OAM subnet ${subnets.map(({ text }) => text).join(", ")}.`,
    "Give the OAM port its address and default route with `ip`, as the bootstrap pulls its images through it.",
    overrides.placeOf(`${OAM}_subnet`),
  );
}

async function judgePasswordRule(ask: Ask, { overrides }: Bootstrap): Promise<Verdict> {
  const name = passwordName(overrides);
  const password = overrides.text(name);
  if (password === undefined) return skip("The admin password cannot be read here.");
  const rules = (await ask(["cat", PASSWORD_RULES])) ?? (await ask(["cat", PASSWORD_RULES], { become: true })) ?? "";
  const pattern = /^password_regex\s*=\s*"?(\S+?)"?\s*$/m.exec(rules)?.[1];
  const isMet = pattern && matchesAtStart(pattern, password);
  if (typeof isMet !== "boolean") return skip(`The controller has no rule in ${PASSWORD_RULES} that rerack can apply.`);
  if (isMet) return pass(`${name} meets the controller's rule.`);
  const description = /^password_regex_description\s*=\s*(.+)$/m.exec(rules)?.[1];
  return fail(
    `${name} does not meet the controller's rule.`,
    description ?? `See ${PASSWORD_RULES}.`,
    overrides.placeOf(name),
  );
}

/** Undefined for a Python pattern that JavaScript cannot read. */
function matchesAtStart(pattern: string, text: string): boolean | undefined {
  try {
    return /\\[AZ]/.test(pattern) ? undefined : new RegExp(pattern, "y").test(text);
  } catch {
    return undefined;
  }
}

async function judgeReplay(ask: Ask, _bootstrap: Bootstrap, { call }: Scope): Promise<Verdict> {
  const listing = `for path in ${FINAL_FLAGS} ${OPENRC} /etc/platform; do [ ! -e "$path" ] || echo "$path"; done`;
  const [first] = (await ask(["sh", "-c", listing]))?.split("\n").filter((line) => line.startsWith("/")) ?? [];
  if (first === undefined) return skip("It has no /etc/platform, so StarlingX is not installed there.");
  if (first === "/etc/platform") return pass("The controller has not been bootstrapped yet.");
  if (first !== OPENRC) {
    return fail(
      `The controller was unlocked or configured after its bootstrap (${first} exists), so it cannot be replayed.`,
      "Install StarlingX on it again from the ISO.",
    );
  }
  const table = await ask(systemCommand("application-list", "--nowrap"), { seconds: SYSTEM_SECONDS });
  // The playbook, too, leaves the applications alone where sysinv does not answer.
  const blocking = blockingApplications(table ?? "");
  if (blocking.length === 0) return pass("The bootstrap can be replayed.");
  return (call?.step?.recover.length ? warn : fail)(
    `A replay stops at an application that is neither uploaded nor applied: ${blocking.join(", ")}.`,
    "Run the playbook rerack:starlingx-recover first, as a plan's `cleanup` or the step's `recover`.",
  );
}

/** Reads the table of `system application-list`. */
export function blockingApplications(table: string): string[] {
  const rows = table.split("\n").filter((line) => line.startsWith("|"));
  const [header = [], ...applications] = rows.map((row) => row.split("|").map((cell) => cell.trim()));
  const column = header.indexOf("status");
  return applications.flatMap((cells) => {
    const [name, status] = [cells[1], cells[column]];
    return !name || !status || status === "uploaded" || status === "applied" ? [] : [`${name} (${status})`];
  });
}
