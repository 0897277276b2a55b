import { expect, test } from "vitest";
import { keysAsWritten } from "../../src/engine/lab/lock-keys.ts";
import { mergeHosts } from "../../src/engine/lab/merge-hosts.ts";

const host = (name, more = {}) => ({ name, ssh: {}, disks: [], ...more });
const bmc = { address: "redfish://bmc-0.invalid", username: "root", password: "from-config" };

test("configs fill in fields, and never add to what `all` means", () => {
  const plan = { ssh: {}, hosts: [host("m0", { ssh: { user: "me" }, bmc: { address: "", password: "from-plan" } })] };
  const found = [host("m0", { role: "master", address: "127.0.0.2", ssh: { user: "core", port: 2 }, bmc }), host("w0")];
  const { hosts, known } = mergeHosts(plan, found);
  expect(hosts).toMatchObject([
    { role: "master", address: "127.0.0.2", ssh: { user: "me", port: 2 }, bmc: { ...bmc, password: "from-plan" } },
  ]);
  expect(known.map(({ name }) => name)).toEqual(["m0", "w0"]);
});

test("a config's BMC login is not sent to another BMC", () => {
  const plan = { ssh: {}, hosts: [host("m0", { bmc: { address: "redfish://bmc-9.invalid" } })] };
  expect(mergeHosts(plan, [host("m0", { bmc })]).hosts[0].bmc).toEqual({ address: "redfish://bmc-9.invalid" });
});

test("one BMC in two spellings is one lock, and two systems behind it are two", () => {
  const keys = (address) => Object.keys(keysAsWritten([host("m0", { bmc: { address } })]));
  expect(keys("ipmi://BMC.invalid:623")).toEqual(
    keys("redfish-virtualmedia+https://bmc.invalid/redfish/v1/Systems/1/"),
  );
  expect(keys("redfish://bmc.invalid/redfish/v1/Systems/a")).not.toEqual(
    keys("redfish://bmc.invalid/redfish/v1/Systems/b"),
  );
});
