import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compareVersions, parseReleaseName } from "../../../src/products/openshift/release/names.ts";
import { kept } from "../../hosts/rack.ts";
import { startRegistry } from "../../lab/registry.ts";
import { installConfig, useInstaller } from "../../stand-ins/openshift-install.ts";
import { pushRelease, sha256, startReleaseServices } from "../../stand-ins/releases.ts";
import { fault, held, note, planBox, shell } from "../../support/plans.ts";
import { condaProgram } from "../../support/programs.ts";
import { until } from "../../support/sandbox.ts";

const STREAM = "4.20.0-0.nightly";
const nightly = (day) => `${STREAM}-2026-03-${String(day).padStart(2, "0")}-010203`;
const says = (text) => `#!/bin/sh\necho '${text}'\n`;
const TOOLS = shell("tools", 'echo "$RERACK_RELEASE $(openshift-install) $(oc)" >> trace');
const plain = (version) => ({
  "openshift-install-linux": { "openshift-install": says(`installer-${version}`), "README.md": "" },
  "openshift-client-linux": { oc: says(`oc-${version}`) },
});

async function labWith(release, steps = [TOOLS], { config, ...more } = {}) {
  const services = await kept(startReleaseServices());
  const openshift = { release, releaseSource: { mirror: services.url, controller: services.url } };
  const files = { "config/install-config.yaml": { ...installConfig(), ...config } };
  return { services, box: planBox({ openshift, assets: "config", steps, ...more }, files) };
}

test.for([
  ["4.19", { kind: "alias", folder: "stable-4.19" }],
  ["v4.21.0-ec.2-aarch64", { kind: "version", folder: "4.21.0-ec.2", architecture: "arm64" }],
  ["5.0.0-0.ci", { kind: "stream", stream: "5.0.0-0.ci", build: undefined }],
  ["4-stable-multi", { stream: "4-stable", architecture: "multi" }],
  [
    `${STREAM}-s390x-2026-03-01-010203`,
    { stream: STREAM, build: `${STREAM}-s390x-2026-03-01-010203`, architecture: "s390x" },
  ],
  ["4.20.0-okd-scos.ec.3", { stream: "4-scos-next", isOkd: true }],
  ["[fd00::1]:5000/ocp/release:4.19.3", { kind: "image" }],
])("the name %s", ([name, expected]) => {
  expect(parseReleaseName(name)).toMatchObject(expected);
});

test("versions sort by number, each after its candidates", () => {
  const sorted = ["4.9.0", "4.19.0-ec.1", "4.19.0-rc.2", "4.19.0-rc.10", "4.19.0", "4.19.9", "4.19.10"];
  const shuffled = fc.shuffledSubarray(sorted, { minLength: sorted.length });
  fc.assert(
    fc.property(shuffled, (versions) => void expect(versions.sort(compareVersions)).toEqual(sorted)),
    { seed: 1 },
  );
});

test("an alias is resolved once for a run, its tools come first, and a cached version needs no server", async () => {
  const { services, box } = await labWith("stable-4.19", [TOOLS, held("wait"), TOOLS]);
  const image = services.publish("4.19.3", { archives: plain("4.19.3"), aliases: ["stable-4.19"] });
  const first = box.rerack(["run", "--no-checks"]);
  await box.pid("wait.pid");
  first.kill("SIGKILL");
  await first;
  services.publish("4.19.4", { archives: plain("4.19.4"), aliases: ["stable-4.19"] });
  box.write("go", "0");
  expect((await box.json(["resume"])).json.release).toEqual({ version: "4.19.3", image });
  expect(box.trace()).toEqual(["4.19.3 installer-4.19.3 oc-4.19.3", "wait", "4.19.3 installer-4.19.3 oc-4.19.3"]);

  box.write("go", "1");
  const failed = await box.json(["run", "--no-checks"]);
  expect(failed.stderr).toContain("4.19.4; last passed with 4.19.3");
  expect(readFileSync(failed.json.junit, "utf8")).toContain('name="rerack.release" value="4.19.4"');
  expect((await box.json(["releases", "stable-4.19"])).json).toMatchObject([
    { version: "4.19.4", result: "failed" },
    { version: "4.19.3", result: "passed" },
  ]);
  services.stop();
  box.write("go", "0");
  expect((await box.json(["run", "--no-checks", "--release", "4.19.3"])).json.status).toBe("passed");
  expect((await box.json(["runs"])).json.map(({ release }) => release.version)).toEqual(["4.19.3", "4.19.4", "4.19.3"]);
});

test("for an s390x cluster on a machine with an old glibc, it takes the programs that run here", async () => {
  const { services, box } = await labWith("4.19.3", [TOOLS], {
    config: { controlPlane: { architecture: "s390x" }, compute: [] },
  });
  const archives = { ...plain("s390x"), "openshift-install-linux-amd64": { "openshift-install": says("cross") } };
  services.publish("4.19.3", { architecture: "s390x", archives });
  services.publish("4.19.3", {
    archives: { ...plain("amd64"), "openshift-client-linux-amd64-rhel8": { oc: says("rhel8") } },
  });
  box.write("bin/getconf", says("glibc 2.28"));
  await box.rerack(["run", "--no-checks"], { env: { PATH: `${box.path("bin")}:${box.env.PATH}` } });
  expect(box.trace()).toEqual(["4.19.3 cross rhel8"]);
});

test("the live ISO is fetched where a step uses it, through a broken connection, and a wrong checksum is refused", async () => {
  const { services, box } = await labWith("4.19.3", [{ command: ["cmp", "${RERACK_LIVE_ISO}", "expected.iso"] }]);
  const iso = randomBytes(400_000);
  box.write("expected.iso", iso);
  const disk = { location: `${services.url}/rhcos-live.iso`, sha256: sha256(iso) };
  const stream = { architectures: { x86_64: { artifacts: { metal: { formats: { iso: { disk } } } } } } };
  services.publish("4.19.3", {
    archives: { ...plain(""), "openshift-install-linux": { "openshift-install": says(JSON.stringify(stream)) } },
  });
  services.files.set("/rhcos-live.iso", iso.subarray(1));
  const refused = await box.json(["run", "--no-checks"]);
  expect([refused.exitCode, refused.json.message]).toEqual([
    78,
    expect.stringContaining(`not the listed ${sha256(iso)}`),
  ]);

  const old = Array.from({ length: 4 }, (_, age) => [join(box.state, "cache/isos", `old-${age}`), 1e6 - age]);
  for (const [dir, time] of old) {
    mkdirSync(dir);
    utimesSync(dir, time, time);
  }
  services.files.set("/rhcos-live.iso", iso);
  services.state.breakOnce = "live.iso";
  const { exitCode, stderr } = await box.rerack(["run", "--no-checks"]);
  expect([exitCode, services.state.requests.at(-1)]).toEqual([0, "/rhcos-live.iso bytes=200000-"]);
  expect(stderr).toContain("Downloading rhcos-live.iso: 100%");
  expect(old.map(([dir]) => existsSync(dir))).toEqual([true, true, false, false]);
});

test.for([
  ["4.19.99", 'There is no release "4.19.99" for amd64'],
  ["4.20.0-0.nigthly", `Did you mean "${STREAM}"`],
  [nightly(1), "it has been pruned"],
  ["the latest", "is no release's name"],
])("the release %s is refused before anything is touched, and ends a loop", async ([release, message]) => {
  const { services, box } = await labWith(release, [note("install")], { cleanup: [note("clean")] });
  services.streams[STREAM] = [];
  const { exitCode, json } = await box.json(["run", "--yes", "--no-checks"]);
  expect([exitCode, json.message, box.trace()]).toEqual([78, expect.stringContaining(message), []]);
  expect((await box.json(["loop", "--yes", "--no-checks"])).json.reason).toContain(message);
});

test("a wrapped call takes --release, and knows the build of the user's own installer too", async () => {
  const { services, box } = await labWith(undefined);
  services.publish("4.19.3", { archives: plain("4.19.3") });
  const { stdout } = await box.rerack(["--release", "4.19.3", "openshift-install", "version"], {
    env: { RERACK_RELEASE_MIRROR: services.url },
  });
  expect(stdout).toBe("installer-4.19.3\n");
  useInstaller(box);
  const { json } = await box.json(["--no-checks", "openshift-install", "create", "manifests", "--dir", "config"]);
  expect(json.release).toEqual({ version: expect.stringMatching(/^4\./), image: expect.stringContaining("/") });
});

const LOGIN = { username: "lab", password: "made-up-pull-word" };
const pullSecretFor = ({ address }, { username, password }) =>
  JSON.stringify({ auths: { [address]: { auth: btoa(`${username}:${password}`) } } });

/** A stream in a real registry, which the real oc reads. */
async function streamLab(
  context,
  steps,
  { days, installer = (day) => says(`installer-${day}`), config = () => ({}), seenAs },
) {
  const oc = condaProgram(context, "oc");
  const registry = await kept(startRegistry({ login: LOGIN }));
  const own = { pullSecret: pullSecretFor(registry, LOGIN), additionalTrustBundle: registry.ca, ...config(registry) };
  const { services, box } = await labWith(STREAM, steps, { config: own, tools: { oc: "./spy" } });
  box.write("spy", `#!/bin/sh\necho "$@" >> '${box.path("calls")}'\nexec '${oc}' "$@"\n`);
  services.streams[STREAM] = [];
  const add = (day, phase = "Accepted") => {
    const pushed = pushRelease(registry, nightly(day), { installer: installer(day), seenAs });
    services.streams[STREAM].unshift({ name: nightly(day), phase, pullSpec: pushed.pullSpec });
    return pushed;
  };
  return { registry, services, box, add, pushed: days.map((day) => add(day)) };
}

const INSTALL = shell("install", "openshift-install >> trace");

test("a nightly is extracted by the real oc with install-config's login, which is on no command line", async (context) => {
  const { registry, box, pushed, add, services } = await streamLab(context, [INSTALL], { days: [1, 2] });
  add(3, "Rejected");
  const { json, stderr } = await box.json(["run", "--no-checks"]);
  expect(json.release, stderr).toEqual({
    version: nightly(2),
    image: `${registry.address}/ocp/release@${pushed[1].digest}`,
  });
  expect(box.read("calls")).toContain("--registry-config=");
  expect(box.read("calls")).not.toMatch(new RegExp(`${LOGIN.password}|${btoa(`lab:${LOGIN.password}`).slice(0, 20)}`));
  expect(readdirSync(join(box.state, "cache/downloads"))).toEqual([]);

  services.streams[STREAM].push({
    name: nightly(0),
    phase: "Accepted",
    pullSpec: `${registry.address}/ocp/release:gone`,
  });
  expect((await box.json(["run", "--no-checks", "--release", nightly(0)])).json.message).toContain(
    "it has been pruned",
  );
  const config = JSON.parse(box.read("config/install-config.yaml"));
  box.write("config/install-config.yaml", {
    ...config,
    pullSecret: pullSecretFor(registry, { ...LOGIN, password: "expired-word" }),
  });
  expect((await box.json(["run", "--no-checks", "--release", pushed[0].pullSpec])).json.message).toContain(
    "it has expired",
  );
  await registry.stop();
  await box.rerack(["run", "--no-checks"]);
  expect(box.trace()).toEqual(["installer-2", "installer-2"]);
});

test("in a disconnected lab, a release is read from install-config's mirror", async (context) => {
  const seenAs = "127.0.0.1:1/origin/release";
  const config = ({ address }) => ({ imageDigestSources: [{ source: seenAs, mirrors: [`${address}/ocp/release`] }] });
  const { box, pushed } = await streamLab(context, [INSTALL], { days: [1], config, seenAs });
  const { json, stderr } = await box.json(["run", "--no-checks", "--release", pushed[0].pullSpec]);
  expect([json.release?.image, box.trace()], stderr).toEqual([`${seenAs}@${pushed[0].digest}`, ["installer-1"]]);
});

test("--each-release installs the newest build, waits, and then installs each new one once", async (context) => {
  const { box, add } = await streamLab(context, [INSTALL], { days: [1, 2] });
  const running = box.rerack(["loop", "--each-release", "--no-checks", "--pause", "1s", "--count", "3"]);
  let said = "";
  running.stderr.on("data", (chunk) => {
    said += chunk;
  });
  await until(() => said.includes("Waiting for a new build"));
  for (const [day, phase] of [[3], [4, "Rejected"], [5]]) add(day, phase);
  expect([(await running).exitCode, box.trace()]).toEqual([0, ["installer-2", "installer-3", "installer-5"]]);
});

test("bisect finds the planted build among flaky ones, and gives its changelog", async (context) => {
  // Every third install fails for another reason, whatever the build.
  const installer = (day) =>
    `#!/bin/sh\necho x >> count\n[ $(($(wc -l < count) % 3)) != 1 ] || ${fault("restart")}\n[ ${day} -lt 4 ] || ${fault("stop")}\n`;
  const { box } = await streamLab(context, [{ command: ["openshift-install"] }], {
    days: [1, 2, 3, 4, 5, 6],
    installer,
  });
  const { exitCode, json, stderr } = await box.json([
    "bisect",
    "--no-checks",
    "--good",
    nightly(1),
    "--bad",
    nightly(6),
  ]);
  expect([exitCode, json], stderr).toMatchObject([0, { status: "found", firstBad: nightly(4), cause: "lab-stop" }]);
  expect(json.probability).toBeGreaterThanOrEqual(0.95);
  expect(readFileSync(json.report, "utf8")).toContain(`installer: From ${nightly(3)} to ${nightly(4)}`);
});
