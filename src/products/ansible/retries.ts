import type { Fault } from "../../model/evidence.ts";
import type { EventOf } from "./events.ts";
import { reasonIn } from "./reason.ts";

const COMMAND_NOT_FOUND = 127;
const SAID_BY_THE_STARTER =
  /command not found|sh: \d+: \S+ not found|required executable|^\[Errno 2\] No such|^Error executing command/m;
const MISSING_PROGRAM = [
  /(?:^|: )([^\s:]+): (?:command )?not found$/m,
  /\[Errno 2\] No such file or directory: b?'([^']+)'/,
  /Failed to find required executable "?([^\s"]+)/,
];

/** What an `until` task waits for in vain. Anything else may be just what it is there to wait for. */
export function faultOfRetry(task: string, { host, details, forgiven }: EventOf<"retry">): Fault | undefined {
  const said = [details.stderr, details.msg].filter((text) => typeof text === "string").join("\n");
  const named = MISSING_PROGRAM.map((pattern) => pattern.exec(said)?.[1]).find(Boolean);
  // "not found" is also what a client says of the very thing that is awaited.
  if (details.rc !== COMMAND_NOT_FOUND && !SAID_BY_THE_STARTER.test(said)) return undefined;
  const summary = `"${task}" keeps retrying on ${host}, where ${named ?? "its program"} is missing: ${reasonIn(details)}`;
  const fix = "Install the program there, or give the task its full path or a PATH that has it.";
  return {
    finding: { category: "tooling", id: "ansible-retry-hopeless", summary, fix, action: "stop", evidence: [] },
    final: false,
    isSurvivable: forgiven,
  };
}
