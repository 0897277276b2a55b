import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, sandbox } from "../support/sandbox.ts";

const read = (name) => readFileSync(join(ROOT, name), "utf8");

test("each library whose code is in the bundle has its notice", () => {
  const maps = readdirSync(join(ROOT, "dist")).filter((name) => name.endsWith(".cjs.map"));
  const sources = maps.flatMap((name) => JSON.parse(read(`dist/${name}`)).sources);
  const libraries = new Set(sources.flatMap((file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []));
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  expect(libraries).toContain("ssh2");
  expect([...libraries].filter((name) => !notices.includes(`=\n${name} `))).toEqual([]);
  expect(notices).toContain(read("node_modules/yaml/LICENSE").trim());
});

test("with RERACK_DEBUG, an error's stack names the source files", async () => {
  const { stderr } = await sandbox({}, { RERACK_DEBUG: "1" }).rerack(["run", "missing.yaml"]);
  expect(stderr).toMatch(/src\/cli\/commands\/run\.ts:\d+/);
});
