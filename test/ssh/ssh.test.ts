import { execFileSync, spawn } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSecrets } from "../../src/redact/secrets.ts";
import { knownKeysOf } from "../../src/ssh/known-hosts.ts";
import { createSsh } from "../../src/ssh/pool.ts";
import { server } from "../evidence/helpers.ts";
import { createNetns } from "../lab/netns.ts";
import { freePort, generateKey } from "../lab/sshd.ts";
import { isRunning, needsRoot, sandbox, until } from "../support/sandbox.ts";

// An option that only the ssh program follows.
const ROUTES = { ssh2: {}, "the ssh program": { options: ["-o", "Compression=no"] } };

/** Each `pool()` stands for one run of rerack. */
function client(extraEnv = {}) {
  const box = sandbox({}, extraEnv);
  mkdirSync(join(box.home, ".ssh"));
  const changes = [];
  const pool = () => {
    const onKeyChange = (change) => changes.push(change);
    const ssh = createSsh({ home: box.state, env: box.env, secrets: createSecrets(), onKeyChange });
    onTestFinished(() => ssh.close());
    return ssh;
  };
  return { box, changes, pool, dotSsh: (name) => join(box.home, ".ssh", name) };
}

const hostOf = (sshd, settings = {}) => ({ ...sshd.host(), ssh: { ...sshd.ssh, ...settings }, disks: [] });
const failureOf = (promise) => promise.then(() => "none").catch((error) => error.failure ?? error);
const fingerprint = (sshd) => String(execFileSync("ssh-keygen", ["-lf", join(sshd.dir, "host_key.pub")])).split(" ")[1];

describe.for(Object.entries(ROUTES))("through %s", ([, route]) => {
  test("words, variables and stdin arrive as they are, and the exit code comes back", async () => {
    const [host, ssh] = [hostOf(await server(), route), client().pool()];
    const words = ["a b", "$(id)", "'\"", "two\nlines\n", "*", "", "é\\n"];
    const script = 'printf "[%s]" "$@" "$VALUE"; cat; echo oops >&2; exit 255';
    const options = { env: { VALUE: "x'\ny" }, stdin: "rerack=1\n" };
    expect(await ssh.exec(host, ["sh", "-c", script, "sh", ...words], options)).toEqual({
      exitCode: 255,
      stdout: `${words.map((word) => `[${word}]`).join("")}[x'\ny]rerack=1\n`,
      stderr: "oops\n",
    });
    expect((await ssh.exec(host, ["no-such-program"])).exitCode).toBe(127);
    expect((await ssh.exec(host, ["command", "-v", "sshd"])).stdout).toBe("/usr/sbin/sshd\n");
  });

  test("many commands run at once, also where sshd allows few sessions", async () => {
    const [host, ssh] = [hostOf(await server({ config: ["MaxSessions 4"] }), route), client().pool()];
    const numbers = Array.from({ length: 12 }, (_, number) => `${number}`);
    const results = await Promise.all(numbers.map((number) => ssh.exec(host, ["printf", number])));
    expect(results.map(({ stdout }) => stdout)).toEqual(numbers);
  });

  test("an abort ends the remote command", async () => {
    const [host, ssh] = [hostOf(await server(), route), client().pool()];
    const stop = new AbortController();
    let pid;
    const onStdout = (chunk) => {
      pid = Number(chunk);
      stop.abort();
    };
    const running = ssh.exec(host, ["sh", "-c", "echo $$; exec sleep 600"], { signal: stop.signal, onStdout });
    expect(await failureOf(running)).toBe("timeout");
    await until(() => !isRunning(pid), "the remote command to end");
  });

  test("a host that dies is lost, then unreachable, and is connected to again once it is back", async () => {
    const sshd = await server();
    const [host, ssh] = [hostOf(sshd, route), client().pool()];
    const onStdout = () => void sshd.kill();
    expect(await failureOf(ssh.exec(host, ["sh", "-c", "echo; sleep 600"], { onStdout }))).toBe("lost");
    await expect(ssh.exec(host, ["true"])).rejects.toThrow(/Connection refused/);
    for (const _ of ["after a failure", "on a stale connection"]) {
      await sshd.restart();
      expect((await ssh.exec(host, ["true"])).exitCode).toBe(0);
    }
    sshd.freeze();
    expect(await failureOf(ssh.exec(host, ["true"], { timeoutSeconds: 0.2 }))).toBe("timeout");
  });

  test("a first key is remembered, and a changed one refused", async () => {
    const [sshd, { pool, dotSsh }] = [await server(), client()];
    await pool().exec(hostOf(sshd, route), ["true"]);
    await sshd.restart({ newHostKey: true });
    expect(await failureOf(pool().exec(hostOf(sshd, route), ["true"]))).toBe("host-key");
    expect(existsSync(dotSsh("known_hosts"))).toBe(false);
    writeFileSync(dotSsh("known_hosts"), `[127.0.0.1]:${sshd.port} ${sshd.hostKey()}\n`);
    expect(await failureOf(pool().exec(hostOf(sshd, route), ["true"]))).toBe("none");
  });

  test("a reinstall overrules a hashed known_hosts entry, for this run and the next ones", async () => {
    const [sshd, { pool, dotSsh, changes }] = [await server(), client()];
    const host = hostOf(sshd, route);
    writeFileSync(dotSsh("known_hosts"), `[127.0.0.1]:${sshd.port} ${sshd.hostKey()}\n`);
    execFileSync("ssh-keygen", ["-Hf", dotSsh("known_hosts")], { stdio: "ignore" });
    const [usersFile, from] = [readFileSync(dotSsh("known_hosts"), "utf8"), fingerprint(sshd)];
    await sshd.restart({ newHostKey: true });
    const reinstalling = pool();
    expect(await failureOf(reinstalling.exec(host, ["true"]))).toBe("host-key");
    reinstalling.expectNewKeys([host]);
    await reinstalling.exec(host, ["true"]);
    expect(changes).toEqual([{ host: "node", from, to: fingerprint(sshd) }]);

    // The installed system boots only after that run has ended.
    await sshd.restart({ newHostKey: true });
    for (const run of [pool(), pool()])
      await Promise.all(["a", "b"].map((name) => run.exec({ ...host, name }, ["true"])));
    expect(changes).toHaveLength(2);
    await sshd.restart({ newHostKey: true });
    expect(await failureOf(pool().exec(host, ["true"]))).toBe("host-key");
    expect(readFileSync(dotSsh("known_hosts"), "utf8")).toBe(usersFile);
  });

  test("a revoked key is refused even in a reinstall", async () => {
    const [sshd, { pool, dotSsh }] = [await server(), client()];
    writeFileSync(dotSsh("known_hosts"), `@revoked * ${sshd.hostKey()}\n`);
    const ssh = pool();
    ssh.expectNewKeys([hostOf(sshd, route)]);
    await expect(ssh.exec(hostOf(sshd, route), ["true"])).rejects.toThrow(/revoked/);
  });

  test("hosts behind a chain of jump hosts share one login to each", async () => {
    const first = await server();
    const [second, target] = [await server({ key: first.key }), await server({ key: first.key })];
    const jump = [first, second].map(({ ssh }) => `${ssh.user}@127.0.0.1:${ssh.port}`).join(",");
    const ssh = client().pool();
    const hosts = ["a", "b", "c"].map((name) => ({ ...hostOf(target, { ...route, jump }), name }));
    for (const result of await Promise.all(hosts.map((host) => ssh.exec(host, ["true"]))))
      expect(result.exitCode).toBe(0);
    for (const hop of [first, second]) expect(hop.log().match(/Accepted publickey/g)).toHaveLength(1);
    const nowhere = hostOf(target, { ...route, jump, port: await freePort() });
    expect(await failureOf(ssh.exec(nowhere, ["true"]))).toBe("unreachable");
  });

  test("passwords log in and pass sudo, and are on no command line", async (context) => {
    needsRoot(context, "to add a user inside a mount namespace");
    const password = `it's $ecret ${process.pid}`;
    const sshd = await server({ user: { name: "ops", password, sudo: "password" } });
    const ssh = client().pool();
    const host = hostOf(sshd, { ...route, key: undefined, password, becomePassword: password });
    let commandLines;
    const onStderr = () => {
      commandLines = String(execFileSync("ps", ["-eww", "-o", "args"]));
    };
    const options = { become: true, stdin: "data", env: { TOKEN: `t0ken${process.pid}` }, onStderr };
    const result = await ssh.exec(host, ["sh", "-c", "id -un; cat; echo >&2; sleep 0.2"], options);
    expect(result.stdout).toBe("root\ndata");
    expect(commandLines).not.toMatch(new RegExp(`(ecret |t0ken)${process.pid}`));

    const wrongSudo = await ssh.exec(hostOf(sshd, { ...route, becomePassword: "wrong" }), ["true"], { become: true });
    expect(wrongSudo).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("1 incorrect password attempt") });
    expect((await ssh.exec(hostOf(sshd, route), ["true"], { become: true })).stderr).toContain("password is required");
    expect(await failureOf(ssh.exec(hostOf(sshd, { ...route, key: undefined, password: "no" }), ["true"]))).toBe(
      "login",
    );
    expect(sshd.log().match(/Failed password/g)).toHaveLength(1);
  });
});

test("the ssh config gives the address, port, key and ProxyCommand", async () => {
  const [sshd, { pool, dotSsh, box }] = [await server(), client()];
  copyFileSync(sshd.key, dotSsh("lab"));
  const proxy = `sh -c 'touch ${box.path("used")}; exec ${process.execPath} ${box.path("pipe.cjs")} %p'`;
  box.write(
    "pipe.cjs",
    'process.stdin.pipe(require("net").connect(process.argv[2], "127.0.0.1")).pipe(process.stdout)',
  );
  const common = `HostName 127.0.0.1\nPort ${sshd.port}\nIdentityFile ~/.ssh/lab`;
  writeFileSync(dotSsh("config"), `Host proxied\nProxyCommand ${proxy}\nHost plain proxied\n${common}\n`);
  for (const name of ["plain", "proxied"]) {
    expect((await pool().exec({ name, ssh: {}, disks: [] }, ["true"])).exitCode).toBe(0);
    expect(existsSync(box.path("used"))).toBe(name === "proxied");
  }
});

test("an agent's key, a PKCS#8 key and a certificate log in; a stranger's key does not", async () => {
  const { box } = client();
  const authority = generateKey(box.path("authority"));
  const pkcs8 = generateKey(box.path("pkcs8"), "-t", "ecdsa", "-m", "PKCS8");
  const sshd = await server({ key: pkcs8, config: [`TrustedUserCAKeys ${authority}.pub`] });
  const login = (key, env) => failureOf(client(env).pool().exec(hostOf(sshd, { key }), ["true"]));
  expect(await login(pkcs8, { SSH_AUTH_SOCK: box.path("no-agent") })).toBe("none");

  const signed = generateKey(box.path("signed"));
  expect(await login(signed)).toBe("login");
  execFileSync("ssh-keygen", ["-qs", authority, "-I", "test", "-n", sshd.ssh.user, `${signed}.pub`]);
  expect(await login(signed)).toBe("none");

  const env = { SSH_AUTH_SOCK: box.path("agent") };
  const agent = spawn("ssh-agent", ["-D", "-a", env.SSH_AUTH_SOCK], { stdio: "ignore" });
  onTestFinished(() => void agent.kill());
  await until(() => existsSync(env.SSH_AUTH_SOCK), "the agent");
  execFileSync("ssh-add", ["-q", pkcs8], { env: { ...box.env, ...env } });
  expect(await login(undefined, env)).toBe("none");
  expect(await login(undefined, { ...env, PATH: box.dir })).toBe("none");
});

test("a login that runs no command says what the host said", async () => {
  const sshd = await server({ config: ["ForceCommand echo Please login as core; exit 1"] });
  await expect(client().pool().exec(hostOf(sshd), ["true"])).rejects.toThrow(/runs no command: Please login as core/);
});

test("a name that looks like an option never reaches ssh", async () => {
  await expect(client().pool().exec({ name: "-V", ssh: {}, disks: [] }, ["true"])).rejects.toThrow(/no host name/);
});

test("a local host's commands run here", async () => {
  const local = { name: "localhost", local: true, ssh: {}, disks: [] };
  const { pool, box } = client();
  const result = await pool().exec(local, ["sh", "-c", "echo $HOME $A; cat"], { env: { A: "1" }, stdin: "in" });
  expect(result.stdout).toBe(`${box.home} 1\nin`);
  expect(await failureOf(pool().exec(local, ["sleep", "600"], { timeoutSeconds: 0.2 }))).toBe("timeout");
});

test("a lab machine in its own network has its own name, files and journal", async (context) => {
  needsRoot(context, "for namespaces");
  const [here, there] = [createNetns(), createNetns()];
  onTestFinished(() => [here, there].forEach((netns) => void netns.stop()));
  here.connect(there, "10.9.0.1/24", "10.9.0.2/24");
  const options = { hostname: "master-0", files: { "/etc/motto": "hi\n" }, journald: true, user: { name: "core" } };
  const sshd = await server({ netns: there, address: "10.9.0.2", ...options });
  sshd.journal("bootkube", "started");
  const proxy = `ProxyCommand=${here.prefix.join(" ")} bash -c 'exec 3<>/dev/tcp/%h/%p; cat <&3 & cat >&3; kill $!'`;
  const [host, ssh] = [hostOf(sshd, { options: ["-o", proxy] }), client().pool()];
  const script = ["sh", "-c", "hostname; cat /etc/motto; journalctl -u bootkube -o cat"];
  await until(async () => (await ssh.exec(host, script, { become: true })).stdout === "master-0\nhi\nstarted\n");
  expect(existsSync("/etc/motto")).toBe(false);
});

test("known_hosts patterns match as ssh's do, and no text breaks the reader", () => {
  const text =
    "# a\n*.lab,!bad.lab ssh-ed25519 AAAA1 note\r\n[n?de]:2222 ssh-rsa AAAA2\n@cert-authority * ssh-rsa AAAA3";
  expect(knownKeysOf(text, "a.lab")).toEqual({
    keys: ["ssh-ed25519 AAAA1"],
    authorities: ["ssh-rsa AAAA3"],
    revoked: [],
  });
  expect(knownKeysOf(text, "bad.lab").keys).toEqual([]);
  expect(knownKeysOf(text, "[node]:2222").keys).toEqual(["ssh-rsa AAAA2"]);
  fc.assert(
    fc.property(fc.string(), (noise) => {
      expect(knownKeysOf(`${noise} ssh-rsa AAAA0\nhost ssh-rsa AAAA1`, "host").keys.at(-1)).toBe("ssh-rsa AAAA1");
    }),
    { seed: 4 },
  );
});
