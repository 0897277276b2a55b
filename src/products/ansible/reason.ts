const REASON_CHARACTERS = 240;

/** A failed command's `msg` only says that it failed, and after `until` the only clue may be in `stdout`. */
export function reasonIn(details: Record<string, unknown>): string {
  if ("censored" in details) return "the result is hidden by no_log";
  const [msg = "", ...outputs] = ["msg", "reason", "stderr", "module_stderr", "stdout", "module_stdout"].map((key) => {
    const value = details[key] ?? "";
    return (typeof value === "string" ? value : JSON.stringify(value)).trim();
  });
  // ssh says it in twenty lines, of which the first are a frame.
  if (msg.includes("REMOTE HOST IDENTIFICATION HAS CHANGED")) return "its SSH host key has changed";
  const output = outputs.find(Boolean)?.split("\n").at(-1);
  const isGeneric =
    /^$|non-zero return code|^The command exited with a non-zero|^MODULE FAILURE|^Module result deserialization failed/i.test(
      msg,
    );
  const reason = ((isGeneric && output) || msg).replace(/\s+/g, " ");
  // Whole words only: half a secret would escape redaction.
  if (reason.length <= REASON_CHARACTERS) return reason;
  return `${reason.slice(0, Math.max(0, reason.lastIndexOf(" ", REASON_CHARACTERS)))} ...`;
}
