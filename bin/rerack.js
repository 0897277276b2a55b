#!/usr/bin/env node
// Loads dist/ with the bytecode that the build stored, which halves the start. Another version of V8 compiles the source.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Script } = require("node:vm");

const dist = join(__dirname, "../dist");
const chunks = new Map();

function load(name) {
  if (!name.startsWith("./")) return require(name);
  if (!chunks.has(name)) {
    const filename = dist + name.slice(1);
    const cachedData = readFileSync(`${filename}.bytecode`);
    const chunk = { exports: {} };
    chunks.set(name, chunk);
    const source = `(function(module,exports,require,__dirname){${readFileSync(filename, "utf8")}\n})`;
    new Script(source, { filename, cachedData }).runInThisContext()(chunk, chunk.exports, load, dist);
  }
  return chunks.get(name).exports;
}

// Only Node's own loader applies source maps.
if (process.env.RERACK_DEBUG) {
  process.setSourceMapsEnabled(true);
  require("../dist/main.cjs");
} else load("./main.cjs");
