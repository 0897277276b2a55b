import { expect, test } from "vitest";
import { checksOf, kept, resultsOf, startProxy } from "../../../checks/support.ts";
import { startDnsmasq } from "../../../lab/dnsmasq.ts";
import { startRegistry } from "../../../lab/registry.ts";
import { freePort } from "../../../lab/sshd.ts";
import { pushRelease } from "../../../stand-ins/releases.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { changed, plainConfig, project } from "./samples.ts";

const login = { username: "lab", password: "open sesame" };
const pullSecretFor = (scope, password = login.password) =>
  JSON.stringify({ auths: { [scope]: { auth: btoa(`lab:${password}`) } } });

async function check(id, image, changes, plan = {}) {
  const files = project({ install: changed(plainConfig(), changes), steps: ["create cluster"], ...plan });
  const box = sandbox(files, { OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE: image });
  return resultsOf(await checksOf(box, "rerack.yaml", { live: [id] }), id).join("\n");
}

test("the release is pulled from the mirror with the config's login and CA", async () => {
  const registry = await kept(startRegistry({ login }));
  const digest = registry.addImage("ocp/release", { tag: "4.19" });
  const origin = `127.0.0.1:${await freePort()}/upstream`;
  const sound = {
    imageDigestSources: [{ source: origin, mirrors: [`${registry.address}/ocp`] }],
    additionalTrustBundle: registry.ca,
    pullSecret: pullSecretFor(`${registry.address}/ocp`),
  };
  const pull = (changes, { image = `${origin}/release@${digest}`, ...plan } = {}) =>
    check("openshift-release-image", image, { ...sound, ...changes }, plan);

  expect(await pull({})).toMatch(/^pass/);
  expect(await pull({ pullSecret: pullSecretFor(registry.address, "wrong") })).toMatch(
    /^fail .*rejects the credentials/,
  );
  expect(await pull({ pullSecret: pullSecretFor(`${registry.address}/oc`) })).toMatch(/^fail .*wants a login/);
  expect(await pull({ additionalTrustBundle: undefined })).toMatch(/^fail .*certificate is not trusted/);
  expect(await pull({ "imageDigestSources.0.mirrors.0": `${registry.address}/ocp/typo` })).toMatch(
    /^fail .*does not have the image/,
  );
  expect(await pull({ "controlPlane.architecture": "s390x" })).toMatch(/^fail .*asks for s390x.*built for amd64/);
  expect(await pull({}, { image: `${origin}/release:4.19` })).toMatch(/^warn .*only for digests/);
  expect(await pull({ imageDigestSources: undefined })).toMatch(/^warn .*connection refused/);

  const untrusted = { additionalTrustBundle: undefined };
  expect(await pull(untrusted, { steps: ["create ignition-configs"] })).toMatch(/^warn .*not trusted/);
  expect(await pull(untrusted, { steps: ["create manifests"] })).toBe("");
  expect(await pull(untrusted, { image: "" })).toMatch(/^warn .*not trusted.*\nskip/);
});

test("a multi-architecture release is found by the name that the nodes' resolver knows", async () => {
  const registry = await kept(startRegistry());
  const { server } = await kept(startDnsmasq({ hosts: { "registry.lab.test": "127.0.0.1" } }));
  const image = `registry.lab.test:${registry.port}/release@${registry.addImage("release", { architectures: ["amd64", "s390x"] })}`;
  const changes = { additionalTrustBundle: registry.ca, "controlPlane.architecture": "s390x" };
  expect(await check("openshift-release-image", image, changes, { openshift: { resolver: server } })).toMatch(/^pass/);
});

test("the proxy is tried with its login, and carries the pull", async () => {
  const registry = await kept(startRegistry());
  const [proxy, strict] = await Promise.all([
    kept(startProxy({ login: "lab:p@ss word" })),
    kept(startProxy({ denies: true })),
  ]);
  const image = `registry.lab.test:${registry.port}/release@${registry.addImage("release")}`;
  const through = (id, httpsProxy, noProxy) =>
    check(id, image, { proxy: { httpsProxy, noProxy }, additionalTrustBundle: registry.ca });
  const url = `http://lab:p%40ss%20word@${proxy.address}`;

  expect(await through("openshift-release-image", url)).toMatch(/^pass/);
  expect(proxy.targets).toContain(`registry.lab.test:${registry.port}`);
  expect(await through("openshift-proxy", url)).toMatch(/^pass .*opens a tunnel/);
  expect(await through("openshift-proxy", url, ".lab.test")).toMatch(/^pass .*accepts connections/);
  const rejected = await through("openshift-proxy", `http://lab:hunter2@${proxy.address}`);
  expect(rejected).toMatch(/^fail .*rejects the credentials/);
  expect(rejected).not.toContain("hunter2");
  expect(await through("openshift-proxy", `http://${strict.address}`)).toMatch(/^warn .*answers 403/);
  expect(await through("openshift-proxy", `http://127.0.0.1:${await freePort()}`)).toMatch(
    /^fail .*refuses connections/,
  );
});

test("a mirror is needed in earnest where this machine pulls, must have the components, and may be the only source", async () => {
  const registry = await kept(startRegistry());
  const down = `127.0.0.1:${await freePort()}`;
  const pull = (image, imageDigestSources, steps = ["agent create image"]) =>
    check("openshift-release-image", image, { imageDigestSources, additionalTrustBundle: registry.ca }, { steps });
  const { digest } = pushRelease(registry, "4.19.0", { installer: "", seenAs: `${down}/components` });
  const rule = (name, mirror = `${registry.address}/ocp/release`) => ({ source: `${down}/${name}`, mirrors: [mirror] });
  const image = `${down}/release@${digest}`;

  expect(await pull(image, [rule("release"), rule("components")])).toMatch(/^pass[^\n]*$/);
  expect(await pull(image, [rule("release"), rule("components", `${registry.address}/typo`)])).toMatch(
    /^fail .*release's installer image: .*does not have the image/,
  );
  expect(await pull(image, [rule("release", `${down}/mirror`)])).toMatch(/^fail .*connection refused/);
  expect(await pull(image, [rule("release", `${down}/mirror`)], ["create cluster"])).toMatch(/^warn .*refused/);

  const atSource = `${registry.address}/ocp/release@${registry.addImage("ocp/release")}`;
  const empty = { source: `${registry.address}/ocp`, mirrors: [`${registry.address}/empty`] };
  expect(await pull(atSource, [empty])).toMatch(/^pass/);
  expect(await pull(atSource, [{ ...empty, sourcePolicy: "NeverContactSource" }])).toMatch(/^fail/);
});
