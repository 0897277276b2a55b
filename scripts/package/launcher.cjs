// The program inside the single executable. Ansible and ssh read rerack's files from disk, so it unpacks them, once.
const { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { homedir } = require("node:os");
const { dirname, join, resolve } = require("node:path");
const { getAsset } = require("node:sea");

const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "rerack");
const dir = join(cache, `${getAsset("name", "utf8")}-${process.getuid()}`);
try {
  if (!existsSync(join(dir, "import.cjs"))) unpack();
  // What someone else has put there would run as this user.
  if (statSync(dir).uid !== process.getuid()) throw new Error("it is another user's");
} catch (error) {
  console.error(
    `rerack cannot unpack itself into ${dir} (${error.code ?? error.message}). Set XDG_CACHE_HOME to a folder of your own.`,
  );
  process.exit(2);
}

// The demo's service is a script, and there may be no other Node to run it.
if (process.env.RERACK_AS_NODE) process.argv.splice(1, 1);
const script = process.env.RERACK_AS_NODE ? process.argv[1] : join(dir, "bin/rerack.js");
// This embedded file may import only Node's own modules.
createRequire(join(dir, "import.cjs"))("./import.cjs")(script);

function unpack() {
  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(`${dir}.`);
  try {
    for (const { path, mode, base64 } of JSON.parse(require("node:zlib").brotliDecompressSync(getAsset("files")))) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), base64, { encoding: "base64", mode, flush: true });
    }
    renameSync(draft, dir);
  } catch (error) {
    // Another start may have been quicker.
    if (!existsSync(join(dir, "import.cjs"))) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
