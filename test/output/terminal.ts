import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { quoteCommand } from "../../src/formats/text.ts";
import { RERACK, until } from "../support/sandbox.ts";

/** Runs the built command in a tmux server of its own. The shell then prints `exit=CODE`. */
export function inTerminal(box, args, { columns = 80, rows = 40, env = {}, before = ":", redirect = "" } = {}) {
  const options = { env: { ...box.env, ...env }, cwd: box.dir, encoding: "utf8" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(box.root, "tmux"), ...words], options);
  const command = `trap : INT; ${before}; ${quoteCommand([process.execPath, RERACK, ...args])} ${redirect}; echo "exit=$?"; exec cat`;
  tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), "sh", "-c", command);
  let isOpen = true;
  const terminal = {
    tmux,
    /** All lines, also those that have scrolled away. */
    text: (...flags) => tmux("capture-pane", "-p", "-S", "-", ...flags).trim(),
    async shows(pattern) {
      let text;
      const isOver = () => {
        text = terminal.text();
        return pattern.test(text) || /^exit=\d+$/m.test(text);
      };
      await until(isOver, `${pattern} on the screen`).finally(() => expect(text).toMatch(pattern));
      return text;
    },
    close() {
      if (isOpen) tmux("kill-server");
      isOpen = false;
    },
  };
  onTestFinished(terminal.close);
  return terminal;
}
