import { placeIn, type YamlFile, type YamlPath } from "../formats/yaml/file.ts";
import { definedOnly } from "../model/defined-only.ts";
import { type Host, ROLES, type SshSettings } from "../model/plan.ts";
import type { Problems } from "./problems.ts";
import type { WrittenHost, WrittenSsh } from "./schema.ts";
import type { SecretReader } from "./secrets.ts";

// Plans from before that role may call a host of another role "arbiter".
const RESERVED_NAMES = ROLES.filter((role) => role !== "arbiter");

interface HostReading {
  yaml: YamlFile;
  secrets: SecretReader;
  problems: Problems;
  toPath(written: string, at: YamlPath): string;
}

export function readSsh(written: WrittenSsh, path: YamlPath, { secrets, toPath }: HostReading): SshSettings {
  return definedOnly({
    ...written,
    key: written.key && toPath(written.key, [...path, "key"]),
    knownHosts: written.knownHosts && toPath(written.knownHosts, [...path, "knownHosts"]),
    password: secrets.read(written.password, [...path, "password"]),
    becomePassword: secrets.read(written.becomePassword, [...path, "becomePassword"]),
  });
}

export function readHosts(written: WrittenHost[], planSsh: SshSettings, reading: HostReading): Host[] {
  const { yaml, secrets, problems, toPath } = reading;
  return written.map(({ ssh = {}, bmc, ...host }, index) => {
    const path = ["hosts", index];
    const first = written.findIndex(({ name }) => name === host.name);
    if (first < index) {
      problems.add(
        [...path, "name"],
        `the host at line ${yaml.lineOf(["hosts", first])} has this name too. Rename one.`,
      );
    } else if (host.name === "all") {
      problems.add([...path, "name"], '"all" means every host. Choose another name.');
    } else if (RESERVED_NAMES.some((role) => role === host.name && host.role && role !== host.role)) {
      problems.add([...path, "name"], "this name is another role's. Choose another name.");
    }
    return {
      ...host,
      ssh: { ...planSsh, ...readSsh(ssh, [...path, "ssh"], reading) },
      // An empty address is filled in from install-config.
      bmc: bmc && {
        ...definedOnly({
          ...bmc,
          ca: bmc.ca && toPath(bmc.ca, path),
          password: secrets.read(bmc.password, [...path, "bmc", "password"]),
        }),
        address: bmc.address ?? "",
      },
      place: placeIn(yaml, path),
    };
  });
}
