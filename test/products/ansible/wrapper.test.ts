import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { isRunning, until } from "../../support/sandbox.ts";
import { ANSIBLES, ansibleBox, lastRun, playbook } from "./support.ts";

const OWN_CALLBACK = `
from ansible.plugins.callback import CallbackBase
class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "notification"
    CALLBACK_NAME = "own"
    def v2_playbook_on_stats(self, stats):
        self._display.display("the user's own callback ran")
`;
const CALL = ["ansible-playbook", "-i", "inventory", "site.yml"];

describe.for(ANSIBLES)("on the %s Ansible", (which) => {
  test("a local task gets PYTHONUNBUFFERED, which slows every module, only from the user", async (context) => {
    const shell = 'echo "[$PYTHONUNBUFFERED]" > "{{ playbook_dir }}/seen"';
    const box = ansibleBox(context, which, { "site.yml": playbook({ tasks: [{ shell }] }) });
    for (const own of ["", "1"]) {
      await box.rerack(["--no-checks", ...CALL], { env: { PYTHONUNBUFFERED: own } });
      expect(readFileSync(`${box.dir}/seen`, "utf8")).toBe(`[${own}]\n`);
    }
  });

  test("a passing playbook prints what it prints bare, with the user's plugins, and never waits", async (context) => {
    const box = ansibleBox(context, which, {
      "ansible.cfg": "[defaults]\ncallback_plugins = plugins ; ours\nforks = 1\n",
      "plugins/own.py": OWN_CALLBACK,
      "site.yml": playbook(
        {
          name: "First",
          vars_prompt: [{ name: "colour" }],
          tasks: [
            { name: "Go on?", pause: { prompt: "Sure?" } },
            { name: "Not asked", pause: { prompt: "Sure?" }, when: false },
            { name: "Greet", debug: { msg: "grüß" } },
          ],
        },
        { hosts: "nobody" },
      ),
    });
    const bare = execa(CALL[0], CALL.slice(1), {
      cwd: box.dir,
      env: box.env,
      stdin: "ignore",
      stripFinalNewline: false,
    });
    const { exitCode, stdout } = await box.rerack(CALL, { stdin: "pipe" });
    expect([exitCode, stdout]).toEqual([0, (await bare).stdout]);
    expect(stdout).toContain("the user's own callback ran");
    const { warnings, outcomes } = lastRun(box);
    expect(warnings).toEqual([
      expect.stringContaining('no terminal to ask for "colour"'),
      expect.stringContaining('"Go on?" passed unseen'),
    ]);
    expect(outcomes[0].timings.map(({ name }) => name).sort()).toEqual(["Go on?", "Greet", "Not asked"]);
  });

  test("a failure is told from ignored and rescued ones under any stdout callback, and leaks no secret", async (context) => {
    const box = ansibleBox(
      context,
      which,
      {
        "group_vars/web.yml": "db_password: '{{ hidden }}'\nhidden: Gr0up-s3cret\n",
        "inner.yml": "- name: Included\n  fail: { msg: forgiven }\n",
        "site.yml": playbook({
          name: "Deploy",
          tasks: [
            { name: "Probe", fail: { msg: "harmless" }, ignore_errors: true },
            { block: [{ include_tasks: "inner.yml" }], rescue: [{ debug: { msg: "never mind" } }] },
            { name: "Hide {{ db_password }}", debug: { msg: "only-an-argument" }, no_log: true },
            { name: "Configure", debug: { msg: "x" }, changed_when: true, notify: "Restart" },
            {
              name: "Listen",
              shell: "echo {{ item }} {{ db_password }} {{ api_token }} EADDRINUSE: address already in use >&2; exit 1",
              loop: ["one"],
              register: "result",
              until: "result.rc == 0",
              retries: 1,
              delay: 0,
              when: "inventory_hostname == 'b'",
            },
          ],
          handlers: [{ name: "Restart", debug: { msg: "restarted" } }],
        }),
      },
      { ANSIBLE_STDOUT_CALLBACK: "minimal" },
    );
    const { exitCode, json, stdout } = await box.json([...CALL, "-e", "api_token='Extra s3cret'"]);
    expect([exitCode, json.status, json.attempts[0].diagnosis.id]).toEqual([2, "failed", "port-in-use"]);
    const run = lastRun(box);
    expect(run.outcomes[0]).toMatchObject({
      failedHosts: ["b"],
      message: '"Listen" failed on b: one [REDACTED] [REDACTED] EADDRINUSE: address already in use',
    });
    expect(run.progress.at(-1)).toMatchObject({
      stage: "Deploy",
      hosts: { total: 2, failed: 1, ignored: 2, rescued: 2 },
    });
    expect(run.warnings).toEqual([expect.stringContaining('handlers did not run on b: "Restart"')]);
    const failures = run.read("ansible-failures.log");
    expect(failures.match(/^TASK.*|^\.\.\.rescued|^failed: \S+ \S+/gm)).toEqual([
      ...["TASK [Included]", "...rescued", "TASK [Included]", "...rescued"],
      ...["TASK [Listen]", "failed: [b] (item=one)"],
    ]);
    const events = run.read("ansible-events.jsonl");
    expect(events).toMatch(/"event": "retry", .*"host": "b".*"limit": 1, "number": 1/);
    expect(events).not.toMatch(/only-an-argument|Hide Gr0up/);
    const bundled = execFileSync("tar", ["-xzOf", json.bundle], { encoding: "utf8", maxBuffer: 1e9 });
    expect(bundled).toMatch(/python version = /);
    expect(bundled + stdout).not.toMatch(/s3cret/);
  });

  test("SIGTERM ends the task's own processes, and names the task", async (context) => {
    const box = ansibleBox(context, which, {
      "site.yml": playbook({ hosts: "localhost", tasks: [{ name: "Hang", shell: "echo $$ > pid; exec sleep 600" }] }),
    });
    const running = box.rerack(["--no-checks", "ansible-playbook", "site.yml"]);
    const pid = await until(() => existsSync(box.path("pid")) && Number(box.read("pid")), "the task");
    process.kill(running.pid, "SIGTERM");
    expect((await running).exitCode).toBe(143);
    expect(isRunning(pid)).toBe(false);
    expect(lastRun(box).outcomes[0]).toMatchObject({
      message: 'ended during "Hang" on localhost',
      failedHosts: ["localhost"],
    });
  });
});

test("a run that matches no host exits 1", async (context) => {
  const box = ansibleBox(context, "system", { "site.yml": playbook({ hosts: "wbe", tasks: [{ debug: null }] }) });
  const { exitCode, json } = await box.json(CALL);
  expect([exitCode, json.attempts[0].steps[0].exitCode]).toEqual([1, 0]);
  expect(json.attempts[0].diagnosis).toMatchObject({
    id: "ansible-no-host-matched",
    category: "config",
    action: "stop",
  });
});

test("a call that only lists runs straight through", async (context) => {
  const box = ansibleBox(context, "system", { "site.yml": playbook({ tasks: [{ name: "Listed", debug: null }] }) });
  const { exitCode, stdout } = await box.rerack([...CALL, "--list-tas"]);
  expect([exitCode, existsSync(box.state)]).toEqual([0, false]);
  expect(stdout).toContain("Listed");
});
