// Bundles src/ into dist/. Each command is a chunk of its own, so that start-up loads only what it needs.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build, transform } from "esbuild";
import { importSource } from "./import-source.js";
import { noticesFor } from "./notices.js";

const root = fileURLToPath(new URL("..", import.meta.url));

// The signatures are compiled here, so that the command does not parse their YAML at each start.
const compiledSignatures = {
  name: "compiled-signatures",
  setup(bundler) {
    bundler.onLoad({ filter: /diagnose\/matching\/built-in\.ts$/ }, async () => {
      const source = await importSource("src/diagnose/matching/built-in.ts");
      const stored = (name) =>
        `export const ${name} = () => JSON.parse(${JSON.stringify(JSON.stringify(source[name]()))});`;
      return { contents: ["builtInSignatures", "builtInLiterals"].map(stored).join("\n") };
    });
  },
};

const { metafile, outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  minify: true,
  sourcemap: "inline",
  metafile: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: ["*.node", "cpu-features"],
  define: { "import.meta.dirname": "__dirname" },
  outExtension: { ".js": ".cjs" },
  write: false,
  plugins: [compiledSignatures],
  logLevel: "warning",
});
// esbuild splits only ES modules, and Node 20 can keep bytecode only for scripts.
const asScript = {
  format: "cjs",
  platform: "node",
  minify: true,
  sourcemap: true,
  supported: { "dynamic-import": false },
  // Some libraries ask where they are. Any other use of import.meta would fail only when it is reached.
  define: { "import.meta.url": "__here.url" },
  banner: 'const __here={get url(){return require("node:url").pathToFileURL(`${__dirname}/`).href}};',
  logOverride: { "empty-import-meta": "error" },
};
const scripts = await Promise.all(outputFiles.map(({ text }) => transform(text, asScript)));
rmSync(`${root}dist`, { recursive: true, force: true });
mkdirSync(`${root}dist`);
for (const [index, { path }] of outputFiles.entries()) {
  const source = `${scripts[index].code}//# sourceMappingURL=${basename(path)}.map\n`;
  writeFileSync(path, source);
  writeFileSync(`${path}.map`, scripts[index].map);
  writeFileSync(`${path}.bytecode`, bytecodeOf(source));
}
const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
writeFileSync(`${root}dist/THIRD-PARTY-NOTICES.txt`, noticesFor(bundled, root));

/** Of every function, in the wrapper that bin/rerack.js uses. V8 refuses bytecode that was stored under other flags. */
function bytecodeOf(source) {
  setFlagsFromString("--no-lazy");
  const script = new Script(`(function(module,exports,require,__dirname){${source}\n})`);
  setFlagsFromString("--lazy");
  return script.createCachedData();
}
