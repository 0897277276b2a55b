// The CPU time of the whole rerack process while it draws the live list in tmux, as a share of one core.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packageFile } from "../../src/files/package-files.ts";

const HOSTS = 200;
const WAIT_LIMIT_MS = 120_000;

export default async function measureDisplay({ quick }) {
  const seconds = quick ? 4 : 30;
  const chatter = ["sh", "-c", 'while :; do echo "measured $((n += 1)) layers of the release image"; sleep 0.05; done'];
  const task = { name: "measured task", debug: { msg: "{{ inventory_hostname }}" } };
  const cases = [
    { name: "live list, a step that prints 20 lines a second", step: { command: chatter }, files: {} },
    {
      name: `live list, a playbook on ${HOSTS} hosts`,
      step: { "ansible-playbook": ["-i", "hosts", "site.yml"] },
      files: {
        hosts: `node-[1:${HOSTS}] ansible_connection=local\n`,
        "site.yml": JSON.stringify([{ hosts: "all", gather_facts: false, tasks: Array(300).fill(task) }]),
      },
    },
  ];
  const results = [];
  for (const { name, step, files } of cases)
    results.push({ name, ratio: await shareOfCore(step, files, seconds), peer: "one core", limit: 0.05 });
  return results;
}

async function shareOfCore(step, files, seconds) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-bench-"));
  const others = Array(10).fill({ command: ["true"] });
  const plan = JSON.stringify({ version: 1, steps: [...others, { name: "Install", ...step }, ...others] });
  for (const [name, text] of Object.entries({ ...files, "rerack.yaml": plan })) writeFileSync(join(dir, name), text);

  const env = { PATH: process.env.PATH, HOME: dir, RERACK_HOME: join(dir, "state"), LANG: "C.UTF-8" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(dir, "tmux"), ...words], { cwd: dir, env }).toString();
  const command = [process.execPath, packageFile("bin/rerack.js"), "run", "--no-checks"];
  const pid = Number(tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "160", "-y", "50", ...command));
  const isDrawing = () => /› .*measured/.test(tmux("capture-pane", "-p"));
  try {
    await waitFor(isDrawing, "the step to show");
    const [cpuBefore, startedAt] = [cpuSeconds(pid), performance.now()];
    await sleep(seconds * 1000);
    const share = (cpuSeconds(pid) - cpuBefore) / ((performance.now() - startedAt) / 1000);
    if (!isDrawing()) throw new Error("the step ended while it was measured");
    return share;
  } finally {
    if (statOf(pid)) process.kill(pid, "SIGTERM");
    await waitFor(() => !statOf(pid), "rerack to end");
    rmSync(dir, { recursive: true, force: true });
  }
}

/** The fields of /proc/PID/stat from the state on, while the process lives. */
function statOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "latin1").split(") ").at(-1).split(" ");
    return fields[0] === "Z" ? undefined : fields;
  } catch {
    return undefined;
  }
}

/** User and system time of all its threads. Linux counts them in hundredths of a second. */
function cpuSeconds(pid) {
  const [user, system] = statOf(pid).slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

async function waitFor(isMet, what) {
  for (const deadline = Date.now() + WAIT_LIMIT_MS; !isMet(); await sleep(200))
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
}
