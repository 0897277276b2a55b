import { execFileSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { startRegistry } from "../../lab/registry.ts";
import { freePort } from "../../lab/sshd.ts";
import { startController } from "../../stand-ins/starlingx.ts";
import { needsRoot, sandbox } from "../../support/sandbox.ts";
import { ansibleBox, lastRun, loginTo, planOf, playbook, resultsOf } from "../ansible/support.ts";

const BOOTSTRAP = "stx-ansible/playbooks/bootstrap.yml";
const OVERRIDES = {
  external_oam_subnet: "127.0.0.0/24",
  external_oam_gateway_address: "127.0.0.254",
  external_oam_floating_address: "127.0.0.2",
  admin_password: "Sh0rt-pw",
};
// As the real one: it loads the override file itself, and a replay stops at an application in a bad state.
const PLAYBOOK = playbook({
  hosts: "all",
  vars: { override_files_dir: "{{ lookup('env', 'HOME') }}" },
  tasks: [
    { include_vars: "{{ override_files_dir }}/{{ inventory_hostname }}.yml" },
    { raw: "echo {{ admin_password }} >> /var/log/sysinv.log; ! grep -r 'failed\\|ing$' /var/lib/applications" },
  ],
});

async function controllerBox(context, applications, files) {
  needsRoot(context, "a controller with its own /etc");
  const controller = await startController(applications, files);
  onTestFinished(() => controller.stop());
  const box = ansibleBox(context, "system", { [BOOTSTRAP]: PLAYBOOK });
  box.write("../home/c0.yml", { ...OVERRIDES, ...loginTo(controller) });
  return { controller, box };
}

const statusOf = (json, id) => resultsOf(json, id).map(({ status }) => status);

test("a blocked replay is captured, recovered and run again", async (context) => {
  const applications = { ingress: "apply-failed", certs: "applying", fine: "applied", half: "upload-failed" };
  const { controller, box } = await controllerBox(context, applications, {
    "/var/log/armada/ingress.log": "armada says why\n",
  });
  const recover = [{ "ansible-playbook": "-i c0, rerack:starlingx-recover -e recover_delay=0" }];
  const step = { "ansible-playbook": `-i c0, ${BOOTSTRAP}`, onFailure: "restart", recover };
  box.write("rerack.yaml", { version: 1, steps: [step], retry: { delay: "0" } });
  const { json } = await box.json(["run"]);
  expect(json.attempts[0].steps.map(({ status }) => status)).toEqual(["failed", "passed", "passed"]);
  expect(controller.applications()).toEqual(["certs:uploaded", "fine:applied", "ingress:uploaded"]);
  expect(statusOf(json, "starlingx-oam-interface")).toEqual(["pass"]);
  expect(resultsOf(json, "starlingx-replay")).toMatchObject([
    { status: "warn", host: "c0", message: expect.stringContaining("ingress (apply-failed)") },
  ]);
  const captured = (path) => lastRun(box).read(`evidence/hosts/c0/${path}`, 0);
  expect(captured("starlingx/application-ingress.txt")).toBe("apply-failed\n");
  expect(captured("files/var/log/armada/ingress.log")).toBe("armada says why\n");
  const sysinv = execFileSync("tar", [
    "-xzOf",
    json.bundle,
    "--wildcards",
    "*/evidence/hosts/c0/files/var/log/sysinv.log",
  ]);
  expect(String(sysinv)).toBe("[REDACTED]\n");
});

test("a finalized controller is refused, and its applications are left alone", async (context) => {
  const { controller, box } = await controllerBox(
    context,
    { ingress: "apply-failed" },
    {
      "/opt/platform/config/24.09/.bootstrap_finalized": "",
      "/etc/keystone/password-rules.conf":
        'password_regex = "^(?=.*\\d).{12,}$"\npassword_regex_description = Twelve or more\n',
    },
  );
  const oam = "-e external_oam_subnet=127.9.0.0/24";
  const { exitCode, json } = await box.json(["ansible-playbook", "-i", "c0,", ...oam.split(" "), BOOTSTRAP]);
  expect([exitCode, statusOf(json, "starlingx-replay"), statusOf(json, "starlingx-oam-interface")]).toEqual([
    78,
    ["fail"],
    ["warn"],
  ]);
  expect(resultsOf(json, "starlingx-password-rules")).toMatchObject([{ status: "fail", fix: "Twelve or more" }]);
  box.write("rerack.yaml", planOf("-i c0, rerack:starlingx-recover"));
  expect((await box.json(["--no-checks", "run"])).exitCode).toBe(1);
  expect(controller.applications()).toEqual(["ingress:apply-failed"]);
});

test("an override file that the playbook would skip silently is reported", async (context) => {
  const box = ansibleBox(context, "conda-forge", {
    [BOOTSTRAP]: PLAYBOOK,
    "site/b.yaml": OVERRIDES,
    "site/a.yml": OVERRIDES,
    "rerack.yaml": planOf(["-i", "a,b,c", "-e", "override_files_dir='${RERACK_PLAN_DIR}/site'", BOOTSTRAP]),
  });
  const { json } = await box.json(["check", "--offline"]);
  expect(resultsOf(json, "starlingx-overrides")).toMatchObject([
    { host: "a", status: "pass" },
    { host: "b", status: "fail", fix: "Rename b.yaml to b.yml." },
    { host: "c", status: "fail", file: box.path("site/c.yml") },
  ]);
});

test("the registries are asked with their logins, their CA and the proxy", async () => {
  const login = { username: "stx", password: "R3gistry-pw" };
  const registry = await startRegistry({ login });
  onTestFinished(() => registry.stop());
  const box = sandbox({ "ca.pem": registry.ca });
  const closed = await freePort();
  box.write("localhost.yml", {
    ...OVERRIDES,
    ssl_ca_cert: box.path("ca.pem"),
    docker_https_proxy: `http://127.0.0.1:${closed}`,
    docker_registries: {
      "quay.io": { url: `127.0.0.1:${registry.port}/quay.io` },
      "gcr.io": { url: `127.0.0.1:${registry.port}/gcr.io` },
      "docker.io": { url: `127.0.0.1:${registry.port}/docker.io`, username: "stx", password: "wr0ng-one" },
      "ghcr.io": { url: `127.0.0.1:${closed}` },
      "icr.io": { url: `127.0.0.2:${closed}` },
      defaults: login,
    },
  });
  const { json } = await box.json(["check", "localhost.yml"]);
  expect(resultsOf(json, "starlingx-registries-answer").map(({ status, message }) => `${status} ${message}`)).toEqual([
    expect.stringMatching(/^pass .*takes the login/),
    expect.stringMatching(/^fail .*rejects the credentials/),
    expect.stringMatching(/^warn .*connection refused/),
    expect.stringMatching(/^warn .*the proxy .* refuses/),
  ]);
});
