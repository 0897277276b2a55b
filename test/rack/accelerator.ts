import { execa } from "execa";

const KVM = ["-accel", "kvm", "-cpu", "host"];
const EMULATION = ["-accel", "tcg,tb-size=512", "-cpu", "qemu64"];
const KVM_SECONDS = 5;

/**
 * qemu's options for KVM where it works, and for emulation elsewhere. Inside some virtual machines /dev/kvm opens, and
 * its guests then crawl or hang, so a kernel has to prove it: without a root it panics, which ends qemu.
 */
export async function chooseAccelerator(kernel) {
  const bare = ["-nodefaults", "-display", "none", "-m", "256", "-no-reboot", "-serial", "stdio"];
  const { stdout } = await execa(
    "qemu-system-x86_64",
    [...KVM, ...bare, "-kernel", kernel, "-append", "console=ttyS0 quiet panic=-1"],
    { stdin: "ignore", reject: false, timeout: KVM_SECONDS * 1000, killSignal: "SIGKILL" },
  );
  return stdout?.includes("Unable to mount root fs")
    ? { name: "KVM", args: KVM }
    : { name: "emulation", args: EMULATION };
}
