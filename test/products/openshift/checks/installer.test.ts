import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseYaml } from "../../../../src/formats/yaml/file.ts";
import { parseVersion } from "../../../../src/products/openshift/checks/installer.ts";
import { parseRemarks } from "../../../../src/products/openshift/checks/installer-errors.ts";
import { Field } from "../../../../src/products/openshift/config/field.ts";
import { checksOf, faultsIn, resultsOf } from "../../../checks/support.ts";
import { useInstaller } from "../../../stand-ins/openshift-install.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { agentPair, baremetalConfig, changed, plainConfig, project } from "./samples.ts";

const CHAIN =
  'failed to fetch Install Config: failed to load asset "Install Config": failed to create install config: invalid "install-config.yaml" file: ';

/** An installer that prints one thing, whatever it is asked. */
function withInstaller(files, stderr, exitCode) {
  const box = sandbox({ ...files, stderr });
  box.write(
    "bin/openshift-install",
    `#!/bin/sh\n[ "$1" = version ] && exit\n/bin/cat '${box.path("stderr")}' >&2\nexit ${exitCode}\n`,
  );
  box.env.PATH = box.path("bin");
  return box;
}

const lineWith = (text, word) => text.split("\n").findIndex((line) => line.includes(word)) + 1;

test("the installer is asked on a copy, which is removed", async () => {
  const box = sandbox(project(agentPair()));
  const installer = useInstaller(box);
  const { exitCode, json } = await box.json(["check", "--offline", "config"]);
  expect(exitCode).toBe(0);
  expect(resultsOf(json.checks, "openshift-installer")).toEqual([expect.stringMatching(/^pass/)]);
  expect(readdirSync(box.path("config"))).toEqual(["agent-config.yaml", "install-config.yaml"]);
  const { dir } = installer.calls().find(({ name }) => name === "agent create cluster-manifests");
  expect(() => readdirSync(dir)).toThrow(/ENOENT/);
});

test("each of its errors comes at its own line, and none quotes the pull secret", async () => {
  const pullSecret = '{"auths":{"a.test":{"auth":"dXNlcjpodW50ZXItdHdv"}';
  const files = project({ install: changed(plainConfig(), { pullSecret, publish: "Nowhere" }) });
  const errors = `[pullSecret: Invalid value: ${JSON.stringify(pullSecret)}: unexpected end of JSON input, publish: Unsupported value: "Nowhere": supported values: "External", "Internal"]`;
  const box = withInstaller(files, `level=error msg=${CHAIN}${errors}\n`, 3);
  const { exitCode, json, stdout } = await box.json(["check", "--offline", "config"]);
  const text = box.read("config/install-config.yaml");
  expect(exitCode).toBe(1);
  expect(json.checks.filter(({ status }) => status === "fail")).toMatchObject([
    { id: "openshift-installer", line: lineWith(text, "pullSecret"), fix: expect.stringContaining("Paste the whole") },
    {
      id: "openshift-installer",
      line: lineWith(text, "publish"),
      message: expect.stringContaining('"External", "Internal"'),
    },
  ]);
  expect(stdout).not.toContain("dXNlcjpodW50ZXItdHdv");
});

test("an error of the agent config comes at that file's line", async () => {
  const error =
    'failed to generate asset "Agent Hosts": invalid Hosts configuration: Hosts[2].Interfaces[0].macAddress: Invalid value: "x": no good';
  const box = withInstaller(project(agentPair()), `level=fatal msg=failed to fetch Agent Manifests: ${error}\n`, 1);
  const line = lineWith(box.read("config/agent-config.yaml"), "34:52");
  expect(await checksOf(box, "config")).toContainEqual(
    expect.objectContaining({ status: "fail", file: box.path("config/agent-config.yaml"), line }),
  );
});

test("an installer that accepts a plain mistake has the last word, and one that crashes has none", async () => {
  const files = project({ install: changed(plainConfig(), { "compute.0.name": "infra" }) });
  expect(faultsIn(await checksOf(withInstaller(files, "", 0), "config"))).toEqual([
    expect.stringMatching(/^warn openshift-config/),
  ]);
  const crashed = await checksOf(withInstaller(files, "panic: out of memory\n", 2), "config");
  expect(faultsIn(crashed)).toEqual([expect.stringMatching(/^fail openshift-config/)]);
  expect(resultsOf(crashed, "openshift-installer")).toEqual([expect.stringMatching(/^skip.*out of memory/)]);
});

test.each([
  [changed(baremetalConfig(), { "platform.baremetal.apiVIPs": undefined }), /look up the missing VIPs/],
  [changed(baremetalConfig(), { "platform.baremetal.bootstrapOSImage": "http://127.0.0.1:1/os" }), /OS images/],
  [changed(plainConfig(), { platform: { aws: { region: "nowhere" } } }), /log in to aws/],
])("offline, the installer is not asked what would make it use the network (%#)", async (install, reason) => {
  const results = await checksOf(withInstaller(project({ install }), "level=error msg=asked\n", 3), "config");
  expect(resultsOf(results, "openshift-installer")).toEqual([expect.stringMatching(reason)]);
});

test("a release of another architecture refuses a plan, and only warns of a lone config", async () => {
  const install = changed(plainConfig(), { "controlPlane.architecture": "s390x", "compute.0.architecture": "s390x" });
  const box = sandbox(project({ install, steps: ["create manifests"] }));
  const installer = useInstaller(box, { architecture: "amd64" });
  const statusOf = async (path) => (await checksOf(box, path)).find(({ id }) => id === "openshift-architecture").status;
  expect([await statusOf("rerack.yaml"), await statusOf("config")]).toEqual(["fail", "warn"]);
  installer.steer({ architecture: "multi" });
  expect(await statusOf("rerack.yaml")).toBe("pass");
});

test("a newer installer's version tells the release's architecture from its own", () => {
  const stdout =
    "./openshift-install 4.19.3\nrelease image quay.io/r@sha256:ab\nrelease architecture unknown\ndefault architecture arm64\n";
  expect(parseVersion(stdout)).toEqual({
    version: [4, 19],
    image: "quay.io/r@sha256:ab",
    defaultArchitecture: "arm64",
    mayBeMulti: false,
  });
});

test("a rejected secret is cut from the message, whatever it holds", () => {
  const yaml = parseYaml("install-config.yaml", stringify(plainConfig()));
  const property = fc.property(fc.string(), fc.constantFrom("pullSecret", "proxy.httpsProxy"), (secret, field) => {
    const stderr = `level=error msg=${CHAIN}${field}: Invalid value: ${JSON.stringify(secret)}: it is bad\n`;
    expect(parseRemarks(stderr, new Field(yaml, yaml.value))).toMatchObject([
      { text: `${field}: Invalid value: it is bad` },
    ]);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test("an installer that may be an early one of the multi release is not refused", async () => {
  const install = changed(plainConfig(), { "controlPlane.architecture": "s390x", "compute.0.architecture": "s390x" });
  const box = sandbox(project({ install, steps: ["create manifests"] }));
  useInstaller(box, { architecture: "amd64", releaseImage: "127.0.0.1:1/ocp/release@sha256:ab" });
  expect(resultsOf(await checksOf(box, "rerack.yaml"), "openshift-architecture")).toEqual([
    expect.stringMatching(/^warn/),
  ]);
});

test("a missing nmstatectl is not blamed on the config", async () => {
  const error =
    'staticNetwork configuration is not valid: install nmstate package, exec: "nmstatectl": executable file not found in $PATH';
  const box = withInstaller(project(agentPair()), `level=fatal msg=${error}\n`, 1);
  expect(await checksOf(box, "config")).toContainEqual(
    expect.objectContaining({ status: "fail", fix: "Install the nmstate package." }),
  );
});
