import { expect, onTestFinished, test } from "vitest";
import { startSshd } from "../../lab/sshd.ts";
import { needsRoot, sandbox, until } from "../../support/sandbox.ts";

// It is busy at the first try. Once unlocked, it is available when the test says so.
const SYSTEM = `#!/bin/sh
cd /var/tmp
show() { printf '| %-14s | %-9s |\\n' administrative "$1" availability "$3" operational "$2" task "$4"; }
case $1 in
  host-show)
    if [ -e booted ]; then show unlocked enabled available
    elif [ -e unlocking ]; then show locked disabled online Unlocking
    else show locked disabled online; fi ;;
  host-unlock)
    echo try >>tries
    [ ! -e /etc/refusal ] || { cat /etc/refusal >&2; exit 1; }
    [ "$(wc -l <tries)" -gt 1 ] || {
      echo "Rejected: Can not unlock host controller-0 while an application is being applied, updated, recovered or removed. Please try again later." >&2
      exit 1
    }
    touch unlocking ;;
esac
`;

async function unlock(context, files) {
  needsRoot(context, "for a host with programs of its own");
  const sshd = await startSshd({ programs: { system: SYSTEM }, files: { "/etc/platform/openrc": "", ...files } });
  onTestFinished(sshd.stop);
  const steps = [{ "starlingx-unlock": { hosts: "all" } }];
  const box = sandbox({ "rerack.yaml": { version: 1, hosts: [sshd.host()], steps, retry: { repeats: 0 } } });
  return { sshd, running: box.json(["run", "--no-checks"]) };
}

test("a busy controller is asked again, unlocked once, and awaited through its reboot", async (context) => {
  const { sshd, running } = await unlock(context);
  await until(() => sshd.run("ls /var/tmp").includes("unlocking"), "the unlock");
  await sshd.restart();
  sshd.run("touch /var/tmp/booted");
  expect([(await running).json.status, sshd.run("cat /var/tmp/tries")]).toEqual(["passed", "try\ntry\n"]);
});

test("any other refusal fails the step in the controller's words", async (context) => {
  const refusal =
    "Can not unlock a controller host without an oam interface. Configure an oam interface prior to unlock.";
  const { running } = await unlock(context, { "/etc/refusal": refusal });
  const { exitCode, stderr } = await running;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("without an oam interface")]);
});
