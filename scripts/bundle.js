// Bundles src/ into dist/. Each command is a chunk of its own, so that start-up loads only what it needs.
import { rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));

// The bundled CommonJS libraries expect these two.
const commonJsGlobals = [
  'import { createRequire as __createRequire } from "node:module";',
  "const require = __createRequire(import.meta.url);",
  "const __dirname = import.meta.dirname;",
].join("");

rmSync(`${root}dist`, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  sourcemap: true,
  metafile: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: ["*.node", "cpu-features"],
  banner: { js: commonJsGlobals },
  logLevel: "warning",
});
const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
writeFileSync(`${root}dist/THIRD-PARTY-NOTICES.txt`, noticesFor(bundled, root));
