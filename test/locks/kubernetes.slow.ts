import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { podCommand, preparePod } from "../lab/kubelet.ts";
import { startKubernetes } from "../lab/kubernetes.ts";
import { REDFISH_PASSWORD, startRedfish } from "../stand-ins/redfish.ts";
import { held, note, shell } from "../support/plans.ts";
import { CONDA_BIN, condaProgram } from "../support/programs.ts";
import { needsRoot, RERACK, sandbox, until } from "../support/sandbox.ts";
import { says, sharedLab, someHosts } from "./support.ts";

const RUN = ["run", "--yes", "--no-checks"];
const IMAGE = ["--image", "registry.example.com/lab/rerack:1"];

let started;
function kubernetes(context) {
  condaProgram(context, "kube-apiserver");
  started ??= startKubernetes(CONDA_BIN);
  return started;
}
afterAll(async () => (await started)?.stop());

test("Leases lock, queue and hold as a folder does", async (context) => {
  const cluster = await kubernetes(context);
  const lab = sharedLab({ hosts: await someHosts(2), steps: [held("install")] }, await cluster.namespace("lab"));
  const first = lab.ann.rerack(RUN);
  await lab.pid("install.pid");
  expect(await cluster.leases("lab")).toMatchObject([
    { spec: { holderIdentity: expect.stringMatching(/^ann@\S+ run /), leaseDurationSeconds: 90 } },
  ]);
  const second = lab.bob.rerack([...RUN, "--wait"]);
  await says(second, "Waiting for the hosts. A lock on n1, n2 is held by run");
  await lab.ann.rerack(["hold", "--for", "1h", "--hosts", "n2"]);
  lab.write("go", "0");
  await first;
  expect((await lab.cy.json(["status"])).json.hosts).toMatchObject([
    { state: "free", waiting: [expect.stringMatching(/^bob@/)] },
    { state: "held" },
  ]);
  await lab.ann.rerack(["free"]);
  expect([(await second).exitCode, lab.trace(), await cluster.leases("lab")]).toEqual([0, ["install", "install"], []]);
});

test("a namespace that is not there, or a login that is no good, refuses the run", async (context) => {
  const cluster = await kubernetes(context);
  const lab = sharedLab({ hosts: await someHosts(1), steps: [note("install")] }, await cluster.namespace("wrong"));
  for (const [env, words] of [
    [{ RERACK_LOCKS: "kubernetes:typo" }, 'namespaces "typo" not found'],
    [{ RERACK_LOCKS_KUBECONFIG: cluster.kubeconfigFor({ token: "made-up" }) }, "the API answers 401"],
    [{ RERACK_LOCKS_KUBECONFIG: cluster.kubeconfigFor({ exec: { command: "login" } }) }, "runs no login plugin"],
  ])
    expect(await lab.ann.json(RUN, { env })).toMatchObject({
      exitCode: 78,
      json: { message: expect.stringContaining(words) },
    });
  expect(lab.trace()).toEqual([]);
});

test("the manifest's Job runs its plan once, with its own account's Leases and its secrets by reference", async (context) => {
  needsRoot(context, "the pod gets namespaces of its own");
  const cluster = await kubernetes(context);
  await cluster.namespace("jobs");
  cluster.startControllers();
  const redfish = await startRedfish();
  onTestFinished(() => redfish.stop());
  const [host] = await someHosts(1);
  const box = sandbox(
    {
      "site.yaml": { ssh: { password: { file: "ssh password" } } },
      "ssh password": "made-up-Passw0rd",
      "Rack 12/bin/install": '#!/bin/sh\necho "$1 $2" > "$RERACK_HOME/said"; exit 3\n',
      "Rack 12/rerack.yaml": {
        version: 1,
        include: ["../site.yaml"],
        hosts: [{ ...host, bmc: { ...redfish.bmc, password: { env: "BMC_PASSWORD" } } }],
        steps: [{ power: { hosts: "all", state: "on" } }, { command: ["bin/install", "${BUILD}", "${SITE}"] }],
      },
    },
    { SITE: "on", KUBECONFIG: cluster.kubeconfig },
  );
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  symlinkSync(condaProgram(context, "oc"), join(bin, "kubectl"));
  symlinkSync(RERACK, join(bin, "rerack"));
  const PATH = `${bin}:${box.env.PATH}`;
  const sh = (script, input = "") =>
    execa("sh", ["-ec", script], { env: { ...box.env, PATH, BMC_PASSWORD: REDFISH_PASSWORD }, input });

  const args = ["manifest", "Rack 12", ...IMAGE, "--set", "BUILD=$(HOME)$$", "--hold-on-failure", "1h"];
  const { stdout } = await box.rerack([...args, "--namespace", "jobs"], { env: { BMC_PASSWORD: REDFISH_PASSWORD } });
  for (const secret of [REDFISH_PASSWORD, "made-up-Passw0rd"]) expect(stdout).not.toContain(secret);
  await sh([...stdout.matchAll(/^# {3}(.*)/gm)].map(([, command]) => command).join("\n"));
  await sh("kubectl apply --validate=strict -f -", stdout);
  const nightly = await box.rerack([...args, "--schedule", "0 20 * * 1-5"]);
  const applied = await sh("kubectl create --validate=strict --dry-run=server -o name -f -", nightly.stdout);
  expect(applied.stdout).toMatch(/^cronjob.batch\/rerack-rack-12-\w{6}$/m);

  const pods = async () => (await cluster.send("GET", "/api/v1/namespaces/jobs/pods")).items;
  const pod = await until(async () => (await pods())[0], "the Job's pod");
  const prepared = await preparePod(cluster, pod, join(box.root, "volumes"));
  const [program, ...words] = podCommand({ ...prepared, command: [...prepared.command, "--no-checks"] }, [box.dir]);
  const ended = await execa(program, words, { env: { PATH, ...prepared.env }, extendEnv: false, reject: false });
  expect([ended.exitCode, redfish.state.power], ended.stdout + ended.stderr).toEqual([1, "on"]);
  expect(box.read("../volumes/state/said")).toBe("$(HOME)$$ on\n");
  expect(readdirSync(join(box.root, "volumes/state/runs"))).toHaveLength(1);
  expect((await cluster.leases("jobs")).map(({ spec }) => spec.holderIdentity)).toEqual([
    expect.stringMatching(/^rerack-rack-12-\S+ hold /),
  ]);

  await cluster.send("PATCH", `/api/v1/namespaces/jobs/pods/${pod.metadata.name}/status`, {
    status: { phase: "Failed" },
  });
  const job = `/apis/batch/v1/namespaces/jobs/jobs/${pod.metadata.labels["job-name"]}`;
  await until(async () => (await cluster.send("GET", job)).status.conditions?.some(({ type }) => type === "Failed"));
  expect(await pods()).toHaveLength(1);
});

test("a manifest is refused where it would show a secret, or could not work", async () => {
  const plan = (more) => ({ version: 1, steps: [shell("install", "true")], ...more });
  const box = sandbox({
    "a/rerack.yaml": plan({ ssh: { password: "made-up-Passw0rd" } }),
    "b/rerack.yaml": plan({ ssh: { key: "key" } }),
    "b/live.iso": Buffer.alloc(2_000_000),
  });
  for (const [args, words] of [
    [["a"], "holds a secret, which the manifest would show"],
    [["b", "--set", "API_TOKEN=made-up-1"], "would put a secret into the manifest"],
    [["b"], "--plan-dir"],
    [["b", "--schedule", "20:00"], "five fields"],
  ])
    expect(await box.rerack(["manifest", ...args, ...IMAGE])).toMatchObject({
      exitCode: 2,
      stdout: "",
      stderr: expect.stringContaining(words),
    });
  const { json } = await box.json(["manifest", "b", ...IMAGE, "--plan-dir", "/labs/b", "--claim", "shared"]);
  expect(json.items.map(({ kind }) => kind)).toEqual(["ServiceAccount", "Role", "RoleBinding", "Job"]);
  expect(json.items[3].spec.template.spec.containers[0]).toMatchObject({
    command: ["rerack", "run", "/labs/b/rerack.yaml", "--yes"],
    volumeMounts: [{ name: "state" }, { mountPath: "/labs/b/key" }],
  });
});

// Last, as it leaves the cluster without its API.
test("without the API a run switches nothing more, and a new one is refused", async (context) => {
  const cluster = await kubernetes(context);
  const redfish = await startRedfish({ power: "on" });
  onTestFinished(() => redfish.stop());
  const hosts = (await someHosts(1)).map((host) => ({ ...host, bmc: redfish.bmc }));
  const env = { ...(await cluster.namespace("outage")), RERACK_LOCKS_TIMEOUT: "8s" };
  const lab = sharedLab({ hosts, steps: [held("install"), { power: { hosts: "all", state: "off" } }] }, env);
  const running = lab.ann.json(RUN);
  await lab.pid("install.pid");
  await cluster.killApi();
  lab.write("go", "0");
  expect(await lab.bob.json(RUN)).toMatchObject({
    exitCode: 78,
    json: { message: expect.stringContaining("ECONNREFUSED") },
  });
  const { exitCode, json } = await running;
  expect([exitCode, redfish.writes(), lab.trace()]).toEqual([1, [], ["install"]]);
  expect(json.message).toContain(
    "The lock on the hosts is lost, so nothing more was done to them. It could not be renewed",
  );
});
