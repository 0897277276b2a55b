import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ansibleBox, playbook } from "../products/ansible/support.ts";
import { RERACK, sandbox, until } from "../support/sandbox.ts";

const rerack = `${process.execPath} ${RERACK}`;
const shell = (box, script) => execa("bash", ["-c", script], { cwd: box.dir, env: box.env, reject: false });

test("a bare Ansible works on the same pipes, beside rerack and after it", async (context) => {
  const box = ansibleBox(context, "system", {
    "bare.yml": playbook({ hosts: "localhost", tasks: [{ debug: { msg: "bare" } }] }),
    "wrapped.yml": playbook({
      hosts: "localhost",
      tasks: [{ raw: "touch started; until [ -e go ]; do sleep 0.1; done" }],
    }),
  });
  const beside = "until [ -e started ]; do sleep 0.1; done; ansible-playbook bare.yml; touch go; wait";
  const script = `${rerack} ansible-playbook wrapped.yml <&0 & ${beside}; ansible-playbook bare.yml`;
  const { stdout } = await shell(box, `echo | (${script}) 2>&1 | cat`);
  expect(stdout.match(/"msg": "bare"/g)).toHaveLength(2);
});

test.for(["--version", "help", "runs", "diagnose -", "run --json"])(
  "`rerack %s` never sets a flag on its pipes",
  async (command) => {
    const box = sandbox({ "rerack.yaml": { version: 1, steps: [{ command: "true" }] } });
    // Killed at its exit, it cannot put back what it has changed.
    box.write("die.cjs", 'process.on("exit", () => process.kill(process.pid, "SIGKILL"));');
    const killed = `${process.execPath} -r ./die.cjs ${RERACK} ${command}`;
    const probe = (file) => `grep -h flags /proc/$me/fdinfo/[0-2] >${file}`;
    await shell(box, `echo x | (me=$BASHPID; ${probe("before")}; ${killed}; ${probe("after")}) 2> >(cat) | cat`);
    expect(box.read("before").match(/flags/g)).toHaveLength(3);
    expect(box.read("after")).toBe(box.read("before"));
  },
);

test("a second signal ends rerack although nobody reads its output", async () => {
  const box = sandbox({
    "rerack.yaml": { version: 1, steps: [{ command: ["sh", "-c", "seq 300000; touch printed; sleep 600"] }] },
  });
  const done = shell(
    box,
    `(${rerack} run --verbose & echo $! >pid; wait $!; echo $? >code) | until [ -s code ]; do sleep 0.1; done`,
  );
  await until(() => existsSync(box.path("printed")));
  const pid = Number(readFileSync(box.path("pid"), "utf8"));
  for (const _ of [1, 2]) {
    await sleep(700);
    process.kill(pid, "SIGTERM");
  }
  await done;
  expect(box.read("code")).toBe("143\n");
});
