// npm run package: makes one executable, out of this Node and the built package, and its checksum, in release/.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import postject from "postject";
import { globSync } from "tinyglobby";
import { ROOT } from "./setup/shell.js";

const FUSE = "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2";

if (!readFileSync(process.execPath).includes(FUSE)) {
  console.error(`${process.execPath} is only a stub on libnode. Run this with a Node from nodejs.org.`);
  process.exit(1);
}
await import("./bundle.js");
const { version, files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const executable = join(ROOT, "release", `rerack-${version}-${process.platform}-${process.arch}`);
const scratch = mkdtempSync(join(tmpdir(), "rerack-package-"));
try {
  mkdirSync(join(ROOT, "release"), { recursive: true });
  copyFileSync(process.execPath, executable);
  chmodSync(executable, 0o755);
  await postject.inject(executable, "NODE_SEA_BLOB", makeBlob(), { sentinelFuse: FUSE });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
writeFileSync(`${executable}.sha256`, `${sha256(readFileSync(executable))}  ${basename(executable)}\n`);
console.log(executable);

function makeBlob() {
  const shipped = globSync([...files, "package.json", "README.md"], { cwd: ROOT, ignore: ["**/*.pyc"] }).sort();
  const entries = shipped.map((path) => ({
    path,
    mode: statSync(join(ROOT, path)).mode & 0o755,
    base64: readFileSync(join(ROOT, path), "base64"),
  }));
  entries.push({ path: "import.cjs", mode: 0o644, base64: btoa("module.exports = (file) => import(file);\n") });
  const packed = brotliCompressSync(JSON.stringify(entries), { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } });
  writeFileSync(join(scratch, "files"), packed);
  writeFileSync(join(scratch, "name"), `${version}-${sha256(packed).slice(0, 16)}`);
  const config = {
    main: join(ROOT, "scripts/package/launcher.cjs"),
    output: "blob",
    disableExperimentalSEAWarning: true,
    assets: { files: "files", name: "name" },
  };
  writeFileSync(join(scratch, "config.json"), JSON.stringify(config));
  execFileSync(process.execPath, ["--experimental-sea-config", "config.json"], { cwd: scratch, stdio: "pipe" });
  return readFileSync(join(scratch, "blob"));
}

function sha256(bytes) {
  return createHash("sha256").update(bytes).digest("hex");
}
