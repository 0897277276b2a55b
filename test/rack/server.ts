// One server: a qemu guest with a power switch, a virtual CD and a serial port. Each boot is a qemu of its own.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { copyFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { TAP } from "./network.ts";

const OVMF = "/usr/share/OVMF/OVMF";

/** It emits "power" with "on" or "off", "boot" with "disk" or "cd", "serial" with bytes, and "broken" with qemu's complaint. */
export async function createServerMachine({ folder, disks, firmware, accelerator }) {
  const events = new EventEmitter();
  const serialPath = join(folder, "serial");
  const variables = join(folder, "uefi-variables");
  if (firmware === "uefi") copyFileSync(`${OVMF}_VARS_4M.fd`, variables);
  const serial = createServer((socket) =>
    socket.on("data", (bytes) => events.emit("serial", bytes)).on("error", () => {}),
  );
  await once(serial.listen(serialPath), "listening");
  let guest;
  let medium;

  function qemuArguments(from) {
    const flash = (file, more = "") => ["-drive", `if=pflash,format=raw,file=${file}${more}`];
    return [
      ...accelerator.args,
      ..."-M pc,graphics=off -smp 1 -m 1536 -nodefaults -display none -no-reboot -S -qmp stdio -boot strict=on".split(
        " ",
      ),
      ...(firmware === "uefi" ? [...flash(`${OVMF}_CODE_4M.fd`, ",readonly=on"), ...flash(variables)] : []),
      ...["-serial", `unix:${serialPath}`, "-device", "virtio-rng-pci", "-device", "virtio-scsi-pci"],
      ...[
        "-netdev",
        `tap,id=net,ifname=${TAP},script=no,downscript=no`,
        "-device",
        "virtio-net-pci,netdev=net,romfile=",
      ],
      ...["-device", `ide-cd,id=cd${from === "cd" ? ",bootindex=0" : ""}`],
      ...disks.flatMap(({ file, wwn, serial: number }, index) => [
        "-drive",
        `if=none,id=disk${index},file=${file},format=raw,cache=unsafe,file.locking=off`,
        "-device",
        `scsi-hd,drive=disk${index},wwn=${wwn},serial=${number},share-rw=on${index === 0 ? ",bootindex=1" : ""}`,
      ]),
    ];
  }

  function boot(from) {
    const qemu = spawn("setpriv", ["--pdeathsig", "KILL", "qemu-system-x86_64", ...qemuArguments(from)]);
    let complaint = "";
    let isRebooting = false;
    qemu.stdin.on("error", () => {});
    qemu.stderr.on("data", (text) => {
      complaint += text;
    });
    createInterface({ input: qemu.stdout }).on("line", (line) => {
      isRebooting ||= line.includes('"guest-reset"');
    });
    qemu.on("close", (exitCode) => {
      if (guest !== qemu) return;
      guest = undefined;
      if (exitCode !== 0) events.emit("broken", `qemu failed: ${complaint}`);
      if (isRebooting) boot("disk");
      else events.emit("power", "off");
    });
    guest = qemu;
    tell("qmp_capabilities");
    changeMedium();
    tell("cont");
    events.emit("boot", from);
  }

  function tell(execute, args) {
    guest?.stdin.write(`${JSON.stringify({ execute, arguments: args })}\n`);
  }

  // A URL that cannot be opened leaves the drive empty, as on a real BMC.
  function changeMedium() {
    const change = { filename: medium, format: "raw", "read-only-mode": "read-only" };
    tell(medium ? "blockdev-change-medium" : "eject", { id: "cd", force: true, ...(medium && change) });
  }

  return Object.assign(events, {
    isOn: () => guest !== undefined,
    powerOn(from) {
      if (guest) return;
      boot(from);
      events.emit("power", "on");
    },
    async powerOff() {
      const qemu = guest;
      if (!qemu) return;
      guest = undefined;
      qemu.kill("SIGKILL");
      await once(qemu, "close");
      events.emit("power", "off");
    },
    /** A file, or a URL that the guest reads piece by piece for as long as it runs. Nothing ejects. */
    insert(image) {
      medium = image;
      changeMedium();
    },
  });
}
