import { execa } from "execa";
import { expect, test } from "vitest";
import { ANSIBLES, ansibleBox, playbook } from "./support.ts";

test.for(ANSIBLES)(
  "on the %s Ansible, no value of a vault, fact or task reaches the bundle",
  async (which, context) => {
    const say = (name, more = {}) => ({ debug: { msg: `saw {{ ${name} }} there` }, ...more });
    const vaults = {
      "group_vars/all.yml": "idrac: Vq1-from-group\n",
      "locked.yml": "nested: {list: [Vq2-from-vars-file]}\n",
      "extra.yml": "ilo: Vq3-from-extra\n",
      "later.yml": "switch: Vq4-from-include\n",
    };
    const tasks = [
      ...[say("idrac"), say("nested.list[0]"), say("ilo"), { include_vars: "later.yml" }, say("switch")],
      ...[{ set_fact: { made_token: "{{ 'Vq5' ~ '-from-fact' }}" }, no_log: true }, say("made_token")],
      ...[say("db_password", { vars: { db_password: "{{ 'Vq6' }}-from-task" } }), { include_tasks: "more.yml" }],
      ...[say("'plain-value'"), { fail: { msg: "the end" }, when: "inventory_hostname == 'b'" }],
    ];
    const box = ansibleBox(context, which, {
      ...vaults,
      word: "open sesame\n",
      "more.yml": [say("api_key", { vars: { api_key: "Vq7-from-included-task" } })],
      "site.yml": playbook({ hosts: "a", vars_files: ["locked.yml"], tasks }, { hosts: "b", tasks: tasks.slice(-1) }),
    });
    const vault = ["--vault-password-file", "word"];
    const options = { cwd: box.dir, env: box.env, stdin: "ignore" };
    await execa("ansible-vault", ["encrypt", ...vault, ...Object.keys(vaults)], options);
    box.write("rerack.yaml", {
      version: 1,
      steps: [{ "ansible-playbook": ["-i", "inventory", ...vault, "-e", "@extra.yml", "site.yml"] }],
    });
    const { json } = await box.json(["run"]);
    const { stdout } = await execa("tar", ["-xzOf", json.bundle]);
    expect(stdout).toContain("saw plain-value there");
    expect(stdout).toContain("saw [REDACTED] there");
    expect(stdout.match(/Vq\d[\w-]*/g)).toBeNull();
  },
);
