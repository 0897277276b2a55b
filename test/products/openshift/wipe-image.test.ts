import { execFileSync } from "node:child_process";
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findInIso, readExtent } from "../../../src/formats/iso9660.ts";
import { UsageError } from "../../../src/model/usage-error.ts";
import { readConfigs } from "../../../src/products/openshift/config/files.ts";
import { nodeEntries } from "../../../src/products/openshift/config/nodes.ts";
import { networkOf } from "../../../src/products/openshift/wipe-image/connections.ts";
import { embedAreaOf, embedIgnition } from "../../../src/products/openshift/wipe-image/embed.ts";
import { generateKey } from "../../lab/sshd.ts";
import { coreosIso, ignitionIn } from "../../stand-ins/coreos-iso.ts";
import { agentConfig } from "../../stand-ins/openshift-install.ts";
import { sandbox } from "../../support/sandbox.ts";
import { eventsOf, runPlan } from "./support.ts";

const fixed = (ip, length = 24) => ({ enabled: true, address: [{ ip, "prefix-length": length }] });
const route = (destination, via, nic) => ({ destination, "next-hop-address": via, "next-hop-interface": nic });
const PLAIN = {
  hostname: "plain",
  interfaces: [{ name: "nic", macAddress: "52-54-00-AA-00-01" }],
  networkConfig: {
    interfaces: [{ name: "nic", type: "ethernet", mtu: 9000, ipv4: fixed("10.1.0.5"), ipv6: fixed("fd00::5", 64) }],
    routes: { config: [route("0.0.0.0/0", "10.1.0.1", "nic"), route("::/0", "fd00::1", "nic")] },
  },
};
const BONDED = {
  hostname: "bonded",
  interfaces: ["a", "b"].map((name) => ({ name, macAddress: `52:54:00:bb:00:0${name}` })),
  networkConfig: {
    interfaces: [
      {
        name: "bond0",
        type: "bond",
        "link-aggregation": { mode: "802.3ad", options: { miimon: 100 }, port: ["a", "b"] },
      },
      { name: "bond0.7", type: "vlan", vlan: { "base-iface": "bond0", id: 7 }, ipv4: fixed("10.1.0.6") },
      { name: "spare", type: "ethernet", state: "down", ipv4: fixed("10.9.0.6") },
    ],
  },
};

function imageBox(hosts) {
  const box = sandbox({ "ocp/agent-config.yaml": agentConfig({ hosts }), "base.iso": coreosIso() });
  mkdirSync(join(box.home, ".ssh"));
  const make = async (more) => {
    const steps = [
      { "wipe-image": { from: "base.iso" } },
      { command: ["ln", "-sf", "${RERACK_WIPE_ISO}", "made.iso"] },
    ];
    return (await runPlan(box, { hosts: [{ name: "m.invalid" }], ssh: { user: "sysadmin" }, steps, ...more })).json;
  };
  return { box, make, ignition: () => ignitionIn(readFileSync(box.path("made.iso"))) };
}

test("the image has the login's key, is valid for Ignition, and is made again only when something changes", async () => {
  const { box, make, ignition } = imageBox([PLAIN, BONDED]);
  expect((await make()).attempts[0].diagnosis.summary).toContain("there is no SSH key");

  const key = generateKey(join(box.home, ".ssh/id_ed25519"));
  const publicKey = readFileSync(`${key}.pub`, "utf8").split(" ", 2).join(" ").trim();
  rmSync(`${key}.pub`);
  await make();
  expect(ignition().passwd.users).toEqual([{ name: "sysadmin", groups: ["sudo"], sshAuthorizedKeys: [publicKey] }]);
  expect(String(execFileSync("ignition-validate", [box.write("config.ign", ignition())]))).toBe("");
  const { ino } = statSync(box.path("made.iso"));
  await make();
  expect(statSync(box.path("made.iso")).ino).toBe(ino);

  const odd = { hostname: "odd", networkConfig: { interfaces: [{ name: "ib0", type: "infiniband" }] } };
  box.write("ocp/agent-config.yaml", agentConfig({ hosts: [odd] }));
  expect(eventsOf(await make(), "warning")).toMatchObject([{ message: expect.stringContaining("ib0 (infiniband)") }]);
  expect(ignition().storage).toBeUndefined();
});

test("each host takes its own connections from the one image", async () => {
  const { box, make, ignition } = imageBox([PLAIN, BONDED]);
  generateKey(join(box.home, ".ssh/id_ed25519"));
  await make();
  const inRoot = (text) => text.replace(/\/(etc|sys)\//g, `${box.dir}$&`);
  for (const { path, contents } of ignition().storage.files)
    box.write(inRoot(path), inRoot(decodeURIComponent(contents.source.slice("data:,".length))));
  const connectionsFor = (mac) => {
    const folder = box.path("etc/NetworkManager/system-connections");
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    box.write("sys/class/net/eno1/address", `${mac}\n`);
    execFileSync("sh", [box.path("etc/wipe-networks/choose.sh")]);
    return readdirSync(folder).map((name) => /^id=(.*)/m.exec(box.read(join(folder, name)))[1]);
  };
  expect(connectionsFor("52:54:00:aa:00:01")).toEqual(["nic"]);
  expect(connectionsFor("52:54:00:bb:00:0b")).toEqual(["bond0", "bond0.7", "a", "b"]);
  expect(connectionsFor("52:54:00:cc:00:01")).toEqual([]);
});

test.for(["52:54:00:AA:00:01", "52-54-00-aa-00-01", "5254.00aa.0001"])(
  "a host is found by the MAC %s",
  (macAddress) => {
    const hosts = [{ ...PLAIN, interfaces: [{ name: "nic", macAddress }] }];
    const [entry] = nodeEntries(readConfigs(sandbox({ "agent-config.yaml": agentConfig({ hosts }) }).dir));
    expect(networkOf(entry).macs).toEqual(["52:54:00:aa:00:01"]);
  },
);

test("addresses, routes, bonds and VLANs become keyfiles, with ports found by their MACs", () => {
  const box = sandbox({ "agent-config.yaml": agentConfig({ hosts: [PLAIN, BONDED] }) });
  const [[plain], [bond, vlan, port]] = nodeEntries(readConfigs(box.dir)).map((entry) => networkOf(entry).keyfiles);
  expect(plain.replace(/uuid=.*\n/, "").replaceAll("\n", " ")).toBe(
    "[connection] id=nic type=ethernet [ethernet] mac-address=52:54:00:aa:00:01 mtu=9000 " +
      "[ipv4] method=manual address1=10.1.0.5/24 route1=0.0.0.0/0,10.1.0.1 " +
      "[ipv6] method=manual address1=fd00::5/64 route1=::/0,fd00::1 ",
  );
  const [, uuid] = /uuid=(.*)/.exec(bond);
  expect(bond).toContain("[bond]\nmode=802.3ad\nmiimon=100\n[ipv4]\nmethod=disabled");
  expect(vlan).toContain(`[vlan]\nid=7\nparent=${uuid}\n[ipv4]\nmethod=manual\naddress1=10.1.0.6/24`);
  expect(port).toMatch(new RegExp(`master=${uuid}\nslave-type=bond\n.*\nmac-address=52:54:00:bb:00:0a\n$`));
});

test("on s390x only the named part of the boot image is written", async () => {
  const place = JSON.stringify({ file: "images/cdboot.img", offset: 3000, length: 500 });
  const many = Array.from({ length: 80 }, (_, index) => [`images/a${index}.img`, "a"]);
  const files = { "coreos/igninfo.json": place, "images/cdboot.img": "k".repeat(4000), ...Object.fromEntries(many) };
  const box = sandbox({ "base.iso": coreosIso(files) });
  await embedIgnition(box.path("base.iso"), '{"a":1}', box.path("out.iso"));
  const descriptor = openSync(box.path("out.iso"));
  const image = readExtent(descriptor, findInIso(descriptor, "images/cdboot.img"));
  closeSync(descriptor);
  expect([String(image.subarray(0, 3000)), String(image.subarray(3500))]).toEqual(["k".repeat(3000), "k".repeat(500)]);
  expect(ignitionIn(image.subarray(3000, 3500))).toEqual({ a: 1 });
  const large = Array.from({ length: 999 }, (_, index) => index ** 3).join();
  await expect(embedIgnition(box.path("base.iso"), large, box.path("out.iso"))).rejects.toThrow("has room for 500");
});

test("another ISO, a cut one and a damaged one are refused in words", () => {
  const box = sandbox();
  const areaOf = (bytes) => embedAreaOf(box.write("a.iso", bytes));
  const iso = coreosIso();
  const { offset } = areaOf(iso);
  expect(() => areaOf(coreosIso({ "readme.txt": "Debian" }))).toThrow("is no RHCOS or Fedora CoreOS live ISO");
  expect(() => areaOf(iso.subarray(0, offset + 1))).toThrow("is cut short");
  const used = [...iso.subarray(0, offset).entries()].flatMap(([at, byte]) => (byte ? [at] : []));
  const isHandled = (changes) => {
    const damaged = Buffer.from(iso);
    for (const [at, byte] of changes) damaged[at] = byte;
    try {
      const area = areaOf(damaged);
      return area.offset + area.length <= iso.length;
    } catch (error) {
      return error instanceof UsageError;
    }
  };
  const change = fc.tuple(fc.constantFrom(...used), fc.nat(255));
  fc.assert(fc.property(fc.array(change, { minLength: 20, maxLength: 80 }), isHandled), { seed: 4, numRuns: 200 });
});
