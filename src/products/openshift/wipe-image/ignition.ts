import type { HostNetwork } from "./connections.ts";

const FOLDER = "/etc/wipe-networks";

/** One image serves every host, so each takes the connections that are filed under a MAC of its own. */
const CHOOSE_NETWORK = `for host in ${FOLDER}/*/; do
  if grep -qixFf "$host/macs" /sys/class/net/*/address; then
    exec install -m 600 "$host"/*.nmconnection /etc/NetworkManager/system-connections/
  fi
done
`;

const UNIT = `[Unit]
Description=Choose this host's network
Before=NetworkManager.service

[Service]
Type=oneshot
ExecStartPre=-/usr/bin/udevadm settle
ExecStart=/bin/sh ${FOLDER}/choose.sh

[Install]
WantedBy=multi-user.target
`;

/** The config of a live system that installs nothing, and lets these users in with these keys. */
export function wipeIgnition(users: string[], keys: string[], networks: HostNetwork[]): string {
  const files = networks.flatMap(({ macs, keyfiles }, host) => [
    fileOf(`${host}/macs`, `${macs.join("\n")}\n`),
    ...keyfiles.map((keyfile, index) => fileOf(`${host}/${index}.nmconnection`, keyfile)),
  ]);
  return JSON.stringify({
    ignition: { version: "3.2.0" },
    passwd: {
      // `core` is in that group already, among others that would be lost.
      users: users.map((name) => ({ name, sshAuthorizedKeys: keys, ...(name !== "core" && { groups: ["sudo"] }) })),
    },
    ...(files.length > 0 && {
      storage: { files: [fileOf("choose.sh", CHOOSE_NETWORK), ...files] },
      systemd: { units: [{ name: "wipe-network.service", enabled: true, contents: UNIT }] },
    }),
  });
}

// Not in base64, which would hide from gzip how alike the hosts' files are.
function fileOf(name: string, text: string): object {
  return { path: `${FOLDER}/${name}`, mode: 0o644, contents: { source: `data:,${encodeURIComponent(text)}` } };
}
