// A CoreOS live ISO as far as its place for an Ignition config goes, made by the real xorriso.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";

export function coreosIso(files = { "images/ignition.img": Buffer.alloc(16_384) }) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-iso-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  const iso = execFileSync("xorriso", ["-as", "mkisofs", "-quiet", "-no-pad", "-R", "-J", dir], { stdio: "pipe" });
  rmSync(dir, { recursive: true });
  return iso;
}

/** What the real cpio finds in the image's initrd, if it has one. */
export function ignitionIn(iso) {
  const start = iso.indexOf(Buffer.from([0x1f, 0x8b, 8, 0, 0, 0, 0, 0]));
  if (start === -1) return undefined;
  const input = gunzipSync(iso.subarray(start));
  return JSON.parse(execFileSync("cpio", ["-i", "--quiet", "--to-stdout", "config.ign"], { input }));
}
