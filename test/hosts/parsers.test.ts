import fc from "fast-check";
import { expect, test } from "vitest";
import { parseBmcAddress } from "../../src/hosts/bmc/address.ts";
import { HardwareError } from "../../src/hosts/failure.ts";
import { parseIdentity } from "../../src/hosts/identity.ts";
import { opticalSlots } from "../../src/hosts/redfish/slots.ts";
import { parseRange } from "../../src/hosts/serve/range.ts";
import { parseInventory } from "../../src/hosts/wipe/inventory.ts";
import { judgeInventory, judgeListing, staleBootEntries } from "../../src/hosts/wipe/judge.ts";
import { judgeBootLabels } from "../../src/hosts/wipe/leftovers.ts";
import { hostAndPort } from "../../src/http/urls.ts";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 6, numRuns: 200 });
const DISK = { path: "/dev/disk/by-id/a" };
const GOOD = "0\tdevice\t/dev/sda\n0\tnumber\t8:0\n0\tkind\tdisk\n0\tbytes\t512\n";

test.for([
  ["10.0.0.1", { protocol: "ipmi", port: 623, privilege: "ADMINISTRATOR" }],
  ["fd00::1", { protocol: "ipmi", hostname: "fd00::1" }],
  ["bmc.lab:6230", { protocol: "ipmi", hostname: "bmc.lab", port: 6230 }],
  ["ipmi://bmc?privilegelevel=operator", { privilege: "OPERATOR" }],
  ["redfish://bmc/redfish/v1/", { tls: true, port: 443, systemPath: undefined }],
  ["Redfish+HTTP://bmc/redfish/v1/Systems/1/", { tls: false, port: 80, systemPath: "/redfish/v1/Systems/1" }],
  ["idrac-virtualmedia+https://[fd00::1]:8443", { protocol: "redfish", hostname: "fd00::1", port: 8443 }],
  ["idrac-redfish://bmc", { protocol: "redfish", httpBoot: false }],
  ["ilo5-redfish://bmc", { protocol: "redfish" }],
  ["ilo5-virtualmedia://bmc", { protocol: "redfish" }],
  ["redfish-uefihttp://bmc", { httpBoot: true }],
])("the BMC address %s is read", ([address, expected]) => {
  expect(parseBmcAddress(address)).toMatchObject(expected);
});

test.for([
  "https://bmc",
  "bmc/redfish/v1",
  "redfish://root:hunter2@bmc",
  "-oops",
  "ipmi://bmc:99999",
  "redfish://",
  "ipmi+http://bmc",
])("the BMC address %s is refused without being quoted", (address) => {
  expect(() => parseBmcAddress(address)).toThrow(/^the BMC address (?!.*hunter2)/);
});

test("any host and port survive an address, and any other text gives a known error", () => {
  const host = fc.oneof(
    fc.ipV4(),
    fc.domain(),
    fc.integer({ min: 1, max: 0xffff }).map((last) => `fd00::${last.toString(16)}`),
  );
  check(
    host,
    fc.integer({ min: 1, max: 65535 }),
    fc.constantFrom("", "ipmi://", "redfish://"),
    (hostname, port, scheme) => {
      expect(parseBmcAddress(`${scheme}${hostAndPort(hostname, port)}`)).toMatchObject({ hostname, port });
    },
  );
  check(fc.constantFrom("", "ipmi://", "redfish://"), fc.string(), (scheme, rest) => {
    try {
      expect(parseBmcAddress(scheme + rest).hostname).toMatch(/^[\w:]/);
    } catch (error) {
      expect(error).toBeInstanceOf(HardwareError);
    }
  });
});

test("a range is the slice that it names", () => {
  check(fc.nat(50), fc.nat(60), fc.nat(60), (size, first, more) => {
    const bytes = Array.from({ length: size }, (_, index) => index);
    const slice = (header) => {
      const range = parseRange(header, size);
      return range === "unsatisfiable" ? [] : bytes.slice(range.start, range.end + 1);
    };
    expect(slice(`bytes=${first}-${first + more}`)).toEqual(bytes.slice(first, first + more + 1));
    expect(slice(`bytes=${first}-`)).toEqual(bytes.slice(first));
    expect(slice(`bytes=-${more}`)).toEqual(more === 0 ? [] : bytes.slice(-more));
  });
  for (const header of [undefined, "bytes=-", "bytes=5-1", "bytes=0-1,3-4"])
    expect(parseRange(header, 9)).toBeUndefined();
});

test("a login banner changes nothing that is read from a host, and garbage alone never passes for a disk", () => {
  check(fc.array(fc.string()), (lines) => {
    const noise = `${lines.join("\n")}\n`;
    expect(parseInventory(noise + GOOD, [DISK])).toEqual(parseInventory(GOOD, [DISK]));
    expect(parseIdentity(`${noise}bootId\tb\n`).bootId).toBe("b");
    expect(staleBootEntries(noise, { all: [] })).toEqual([]);
    expect(() => judgeInventory(parseInventory(noise, [DISK]))).toThrow("is not a disk of this host");
  });
});

test.for([
  [GOOD.replace("\tdisk", "\tpart"), "is a partition"],
  [GOOD.replace("512", ""), "cannot be read"],
  [`${GOOD}0\treadOnly\t1`, "is read-only"],
  [`${GOOD}0\tunreadTable\tgpt`, "cannot be listed"],
  [`${GOOD}0\tsignature\tVMFS_volume_member\tpartition 3`, "holds VMFS"],
  [`${GOOD}0\tpartitionType\t37AFFC90-EF7D-4E96-91C3-2D7AE055B174`, "holds GPFS"],
])("a disk is refused (%#)", ([output, reason]) => {
  expect(() => judgeInventory(parseInventory(output, [DISK]))).toThrow(reason);
});

test.for([
  "/dev/nvme0n1",
  "/dev/mapper/mpatha",
  "/dev/disk/by-id/dm-name-mpatha",
  "/dev/disk/by-label/boot",
  "/dev/disk/by-id/../../sda",
  "sda",
])("%s is no safe name", (path) => expect(() => judgeListing({ disks: [DISK, { path }] })).toThrow(path));

test("two boot labels fail a CoreOS install, unless they are two paths to one disk", () => {
  const statusOf = (...wwns) => {
    const lines = wwns.map((wwn, n) => `host\tdisk\t/dev/sd${n}\t8:${n}\t${wwn}\t\nhost\tbootLabel\t/dev/sd${n}\n`);
    return judgeBootLabels(parseInventory(lines.join(""), []), true).status;
  };
  expect([statusOf("0x1", "0x2"), statusOf("", ""), statusOf("0x1", "0x1")]).toEqual(["fail", "fail", "pass"]);
});

test("a RAID controller's serial confirms none of its volumes, unless all of them are listed", () => {
  const volume = (index, name, wwn) =>
    [
      ...[`device\t${name}`, `number\t8:${index}`, "kind\tdisk", "bytes\t512", "serial\tPDNL", `serial\t${wwn}`].map(
        (fact) => `${index}\t${fact}`,
      ),
      ...[`disk\t${name}\t8:${index}\t${wwn}\t`, `serial\t${name}\tPDNL`, `serial\t${name}\t${wwn}`].map(
        (fact) => `host\t${fact}`,
      ),
    ].join("\n");
  const judge =
    (disks, secondWwn = "0x2") =>
    () =>
      judgeInventory(parseInventory(`${volume(0, "/dev/sda", "0x1")}\n${volume(1, "/dev/sdb", secondWwn)}`, disks));
  const sda = { path: "/dev/sda", serial: "PDNL" };
  expect(judge([sda])).toThrow("does not tell /dev/sda from /dev/sdb");
  expect(judge([sda], "0x1")).not.toThrow();
  expect(judge([{ ...sda, serial: "0x1" }])).not.toThrow();
  expect(judge([{ ...sda, ...DISK }])).not.toThrow();
  expect(judge([sda, { ...sda, path: "/dev/sdb" }])).not.toThrow();
});

test("an ISO is offered only to the Lenovo slots that take a URL", () => {
  const slot = (id) => ({ path: `/redfish/v1/Managers/1/VirtualMedia/${id}`, resource: { MediaTypes: ["CD"] } });
  expect(opticalSlots({ managers: [] }, ["RDOC1", "Remote2", "EXT1"].map(slot))).toEqual([slot("EXT1")]);
});
