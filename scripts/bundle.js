// Bundles src/ into dist/. Each command is a chunk of its own, so that start-up loads only what it needs.
import { rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { importSource } from "./import-source.js";
import { noticesFor } from "./notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));

// The bundled CommonJS libraries expect these two.
const commonJsGlobals = [
  'import { createRequire as __createRequire } from "node:module";',
  "const require = __createRequire(import.meta.url);",
  "const __dirname = import.meta.dirname;",
].join("");

// The signatures are compiled here, so that the command does not parse their YAML at each start.
const compiledSignatures = {
  name: "compiled-signatures",
  setup(bundler) {
    bundler.onLoad({ filter: /diagnose\/matching\/built-in\.ts$/ }, async () => {
      const { builtInSignatures } = await importSource("src/diagnose/matching/built-in.ts");
      const json = JSON.stringify(JSON.stringify(builtInSignatures()));
      return { contents: `export const builtInSignatures = () => JSON.parse(${json});` };
    });
  },
};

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
  plugins: [compiledSignatures],
  logLevel: "warning",
});
const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
writeFileSync(`${root}dist/THIRD-PARTY-NOTICES.txt`, noticesFor(bundled, root));
