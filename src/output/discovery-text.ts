import { printable } from "../formats/text.ts";
import { formatSize } from "../formats/units.ts";
import type { DiscoveredHost, Discovery } from "../model/inventory.ts";
import { type Cell, joinBlocks, renderFields, renderTable } from "./layout.ts";
import { type Destination, type Style, styleFor } from "./style.ts";

export function renderDiscovery({ hosts, written }: Discovery, stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const hasGuesses = hosts.some(({ disks }) => disks.some(({ path, confirmed }) => path && !confirmed));
  return joinBlocks(
    ...hosts.map((host) => hostLines(host, style)),
    hasGuesses
      ? ["Only the BMC gave the unconfirmed names. `wipe` checks each name on the host before it erases."]
      : [],
    (written ?? []).map(({ file, host, path }) => printable(`${file}: ${host} now lists ${path}`)),
    written?.length === 0 ? ["The plan is unchanged."] : [],
  );
}

function hostLines(host: DiscoveredHost, style: Style): string[] {
  const { name, model, firmware, disks, nics, notes, problems } = host;
  const versions = [firmware.bios && `BIOS ${firmware.bios}`, firmware.bmc && `BMC ${firmware.bmc}`].filter(Boolean);
  // Never clipped, as the names are there to be copied.
  const table = (rows: Cell[][]): { text: string; whole: true }[] =>
    renderTable(rows, style).map((text) => ({ text, whole: true }));
  const diskRows = disks.map(({ path, bytes, model = "", serial, confirmed }) => [
    path ?? "(no name)",
    bytes ? formatSize(bytes) : "",
    model,
    serial ? `serial ${serial}` : "",
    confirmed ? "" : "unconfirmed",
  ]);
  return [
    style.paint("bold", printable(model ? `${name} (${model})` : name)),
    ...renderFields(
      [
        ["Firmware", versions.join(", ")],
        ["Disks", ...table(diskRows)],
        ["NICs", ...table(nics.map((nic) => [nic.mac, nic.name]))],
        ["Not read", ...notes.map((text) => ({ text, tone: "dim" as const }))],
        ["Problems", ...problems.map((text) => ({ text, tone: "red" as const }))],
      ],
      style,
    ),
  ];
}
