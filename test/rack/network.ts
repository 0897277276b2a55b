// Two network namespaces with one cable between them: rerack's, and the rack's. Neither has a name or a way out.
import { execFileSync } from "node:child_process";

export const OWN_ADDRESS = "10.78.0.1";
export const BMC_ADDRESS = "10.78.0.2";
/** images/guest.sh has it too. */
export const HOST_ADDRESS = "10.78.0.10";
export const TAP = "tap0";

/** Goes before a command that is to run in the network namespace of a process. */
export const beside = (pid) => ["nsenter", "--net", `--target=${pid}`];

/** Call it inside the rack's namespace. `ownPid` is a process in rerack's. */
export function layCables(ownPid) {
  const batch = ([program, ...args], lines) =>
    execFileSync(program, [...args, "-batch", "-"], { input: lines.join("\n") });
  batch(
    ["ip"],
    [
      "link set lo up",
      "link add switch address 02:00:00:00:00:02 up type bridge",
      `address add ${BMC_ADDRESS}/24 dev switch`,
      `tuntap add ${TAP} mode tap`,
      `link set ${TAP} master switch up`,
      `link add uplink master switch up type veth peer name eth0 netns ${ownPid}`,
    ],
  );
  batch([...beside(ownPid), "ip"], ["link set lo up", `address add ${OWN_ADDRESS}/24 dev eth0`, "link set eth0 up"]);
}
