import { rmSync } from "node:fs";
import { INSTALLER_STAND_IN, installConfig, useInstaller } from "../stand-ins/openshift-install.ts";
import { DOMAIN, SUBNET } from "./rack/network.ts";

// Its "ISO" is its arguments followed by its input files, which is what a test server boots.
const COREOS_INSTALLER = `#!/bin/sh
set -eu
previous= inputs=
for word; do
  case $previous:$word in
    --output:*) output=$word ;;
    --ignition-file:* | *:*.iso) inputs="$inputs $word" ;;
  esac
  previous=$word
done
[ ! -e "$output" ]
{ echo "$@"; cat $inputs; } >"$output"
`;

export const masters = (...more) =>
  [0, 1, 2].map((index) => ({ name: `master-${index}`, role: "master", ...more[index] }));

export function configFor(rack, changes) {
  return installConfig({
    baseDomain: "rack.test",
    networking: { networkType: "OVNKubernetes", machineNetwork: [{ cidr: SUBNET }] },
    sshKey: rack.publicKey,
    ...changes,
  });
}

/** Publishes the stand-in as the release that the templates name. Each wait passes only if the servers have installed. */
export async function releaseFor(rack, scenario = {}, oc = "#!/bin/sh\nexit 1\n") {
  const script = `#!/bin/sh\nexec ${INSTALLER_STAND_IN} "$@"\n`;
  const { url, disk } = await rack.ask("publish", script, oc, scenario.architecture ?? "x86_64");
  const needs = (at, ...roles) => ({ at, probe: rack.command("hasInstalled", ...roles) });
  const installer = useInstaller(rack.box, {
    api: `https://api.${DOMAIN}:6443`,
    coreos: { x86_64: { artifacts: { metal: { formats: { iso: { disk } } } } } },
    "wait-for bootstrap-complete": needs("api", "bootstrap", "master"),
    "wait-for install-complete": needs("initialize", "master", "worker"),
    "agent wait-for bootstrap-complete": needs("bootstrap", "master"),
    "agent wait-for install-complete": needs("initialize", "master", "worker"),
    ...scenario,
  });
  // Only the release has an installer.
  rmSync(installer.path);
  rack.box.env.RERACK_RELEASE_MIRROR = url;
  rack.program("coreos-installer", COREOS_INSTALLER);
}
