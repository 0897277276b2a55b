// A host for tests: a real sshd, on loopback or in a network namespace.
import { execFileSync, spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import { dirname, join } from "node:path";
import { journaldBootScript, writeJournal } from "./journald.ts";

const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";
const OVERLAID = ["etc", "usr", "var", "opt", "home", "root", "srv"];

/** Makes a key pair without a passphrase, and gives the private key's path. */
export function generateKey(path, ...options) {
  rmSync(path, { force: true });
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path, ...options]);
  return path;
}

/** A port on which nothing listens just now. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
}

function treeOf(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`).map((id) => readFileSync(`/proc/${pid}/task/${id}/children`));
    return [pid, ...(children.join(" ").match(/\d+/g) ?? []).flatMap((child) => treeOf(Number(child)))];
  } catch {
    return [];
  }
}

function signalAll(pids, signal) {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended meanwhile.
    }
  }
}

/** Shell lines that turn new namespaces into another machine. What it writes below OVERLAID stays in `dir`. */
function machineBootScript(dir, { hostname = "lab-host", user, journald, boot = "" }) {
  const overlay = (top) => `
    mkdir -p '${dir}/disk/${top}' '${dir}/overlay/${top}'
    mount -t overlay overlay -o 'lowerdir=/${top},upperdir=${dir}/disk/${top},workdir=${dir}/overlay/${top}' /${top}`;
  const rule = { nopasswd: "NOPASSWD: ALL", password: "ALL" }[user?.sudo ?? "nopasswd"];
  const account = `
    id ${user?.name} >/dev/null 2>&1 || useradd --create-home --no-log-init --shell /bin/bash --password '*' ${user?.name}
    [ ! -f '${dir}/password' ] || chpasswd --crypt-method SHA512 <'${dir}/password'
    ${rule ? `printf 'Defaults !secure_path, !fqdn\\n${user?.name} ALL=(ALL) ${rule}\\n' >/etc/sudoers.d/lab` : ""}`;
  return `
    ${OVERLAID.map(overlay).join("")}
    mount -t tmpfs -o mode=755 tmpfs /run
    mkdir /run/sshd
    echo ${randomUUID()} >/run/boot_id
    mount --bind /run/boot_id /proc/sys/kernel/random/boot_id
    hostname '${hostname}'
    echo '127.0.0.1 localhost ${hostname}' >/etc/hosts
    ${user ? account : ""}
    ${journald ? journaldBootScript(join(dir, "journal")) : ""}
    ${boot}`;
}

/**
 * Any user: `address`, `port`, `key` (an existing client key), `config` (sshd_config lines), and `programs`
 * ({name: script}, first on the PATH of remote commands).
 *
 * Root only: `netns`; and these, each of which makes it another machine, with its own processes, host name, machine id,
 * boot id, /run and copy-on-write system folders: `hostname`, `files` ({absolute path: content}), `journald`,
 * `user` ({name, password?, sudo?: "nopasswd" | "password" | "none"}), and `boot` (shell lines run before sshd).
 */
export async function startSshd(options = {}) {
  const { netns, address = "127.0.0.1", programs = {}, files, user, config = [] } = options;
  const isMachine = ["hostname", "files", "journald", "user", "boot"].some((name) => options[name]);
  const dir = mkdtempSync(join(tmpdir(), "rerack-sshd-"));
  chmodSync(dir, 0o755);
  const key = options.key ?? generateKey(join(dir, "client_key"));
  const hostKey = generateKey(join(dir, "host_key"));
  put(join(dir, "authorized_keys"), readFileSync(`${key}.pub`));
  for (const [name, script] of Object.entries(programs)) put(join(dir, "bin", name), script);
  // bash would run this machine's own before each command.
  put(join(dir, "disk/root/.bashrc"), "");
  for (const [path, content] of Object.entries(files ?? {})) put(join(dir, "disk", path), content);
  if (user?.password) put(join(dir, "password"), `${user.name}:${user.password}\n`);
  const newMachineId = () => put(join(dir, "disk/etc/machine-id"), `${randomBytes(16).toString("hex")}\n`);
  if (isMachine) newMachineId();
  else if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });

  let port = options.port ?? (netns ? 22 : await freePort());
  let child;
  let log = "";

  async function start() {
    const settings = [
      ...config,
      `ListenAddress ${address.includes(":") ? `[${address}]` : address}:${port}`,
      `HostKey ${hostKey}`,
      `AuthorizedKeysFile ${dir}/authorized_keys`,
      `SetEnv PATH=${dir}/bin:${SYSTEM_PATH}${isMachine ? "" : ` HOME=${dir}`}`,
      `PasswordAuthentication ${user?.password ? "yes" : "no"}`,
      "Subsystem sftp internal-sftp\nPidFile none\nStrictModes no\nUsePAM no\nKbdInteractiveAuthentication no",
    ];
    put(join(dir, "sshd_config"), `${settings.join("\n")}\n`);
    const script = `${isMachine ? machineBootScript(dir, options) : ""}\n/usr/sbin/sshd -D -e -f '${dir}/sshd_config'`;
    const unshare = ["unshare", "--mount", "--uts", "--pid", "--mount-proc", "--kill-child"];
    const [program, ...args] = [
      // `ip netns exec` would hide the cgroup mounts that journald needs.
      ...(netns ? ["nsenter", `--net=/run/netns/${netns.name}`] : []),
      ...["setpriv", "--pdeathsig", "KILL"],
      ...(isMachine ? [...unshare, "sh", "-ec", script] : ["sh", "-c", `exec ${script.trim()}`]),
    ];
    child = spawn(program, args, {
      stdio: ["ignore", "ignore", "pipe"],
      env: { PATH: `${SYSTEM_PATH}:/usr/sbin:/sbin` },
    });
    const before = log.length;
    const listens = await new Promise((resolve) => {
      child.once("close", () => resolve(false));
      child.stderr.on("data", (chunk) => {
        log += chunk;
        if (log.includes("Server listening on", before)) resolve(true);
      });
    });
    if (listens) return;
    if (before > 0 || options.port || !log.includes("already in use")) throw new Error(`sshd did not start:\n${log}`);
    [port, log] = [await freePort(), ""];
    await start();
  }

  async function kill() {
    if (child.exitCode !== null || child.signalCode !== null) return;
    const ended = once(child, "close");
    signalAll(treeOf(child.pid), "SIGSTOP");
    signalAll(treeOf(child.pid), "SIGKILL");
    await ended;
  }

  await start();
  const ssh = { user: user?.name ?? userInfo().username, port, key };
  const inside = () => ["nsenter", "--all", "--target", String(treeOf(child.pid)[1])];
  return {
    dir,
    address,
    port,
    key,
    /** A plan's `ssh` block. */
    ssh,
    /** A plan's host entry. With `disks: []` it is a `Host`. */
    host: (name = options.hostname ?? "node", more = {}) => ({ name, address, ssh, ...more }),
    hostKey: () => readFileSync(`${hostKey}.pub`, "utf8").split(" ").slice(0, 2).join(" "),
    log: () => log,
    /** Runs a shell script as root inside the machine, and gives its output. */
    run: (script) => execFileSync(inside()[0], [...inside().slice(1), "sh", "-ec", script], { encoding: "utf8" }),
    journal: (unit, lines) => writeJournal(inside(), unit, lines),
    /** Its connections stay open, and new ones are accepted, but nothing answers. */
    freeze: () => signalAll(treeOf(child.pid), "SIGSTOP"),
    thaw: () => signalAll(treeOf(child.pid), "SIGCONT"),
    kill,
    /** A reboot, also after `kill`. `newOs` gives it a new host key and machine id, and an empty journal. */
    async restart({ newHostKey = false, newOs = false } = {}) {
      await kill();
      if (newHostKey || newOs) generateKey(hostKey);
      if (newOs && isMachine) newMachineId();
      if (newOs) rmSync(join(dir, "journal"), { recursive: true, force: true });
      await start();
    },
    async stop() {
      await kill();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
