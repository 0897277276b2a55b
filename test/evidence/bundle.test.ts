import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, symlinkSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { writeBundle } from "../../src/evidence/bundle.ts";
import { CutFile } from "../../src/evidence/cut-file.ts";
import { createSecrets } from "../../src/redact/secrets.ts";
import { sandbox } from "../support/sandbox.ts";
import { openBundle } from "./helpers.ts";

const SECRET = "Xk29-fLq0-zz";
const LINE = `10.1.0.10 said ${SECRET}\n`;
const REDACTED = "10.1.0.10 said [REDACTED]\n";

async function bundleOf(box, more = {}) {
  const secrets = createSecrets();
  secrets.add([SECRET]);
  const file = box.path("run/bundle.tar.gz");
  const result = await writeBundle({ file, root: box.path("run"), skip: [], secrets, maxFileBytes: 1e6, ...more });
  return { ...result, ...openBundle(box, file) };
}

test("private files, links and the bundle itself stay out", async () => {
  const box = sandbox({
    "run/a.log": LINE,
    "run/empty.log": "",
    "run/.state": LINE,
    "run/one/work/b": LINE,
    outside: LINE,
  });
  symlinkSync(box.path("outside"), box.path("run/link"));
  const { files, manifest, problem } = await bundleOf(box, { skip: ["one/work/"] });
  expect(files).toEqual({ "a.log": REDACTED, "empty.log": "", "manifest.json": expect.any(String) });
  expect([manifest.taken[0], problem]).toEqual([{ name: "a.log", bytes: REDACTED.length }, undefined]);
});

test("nested archives are opened and redacted, and what cannot be is left out", async () => {
  const length = Buffer.alloc(8);
  length.writeUInt32LE(LINE.length);
  const exported = ["__CURSOR=s=1\n_HOSTNAME=node\nMESSAGE\n", length, LINE, "\n\n"].map((part) => Buffer.from(part));
  const box = sandbox({
    "in/journal.export": Buffer.concat(exported),
    "in/old.log.gz": gzipSync(LINE),
    "in/auth/kubeadmin-password": "unknown",
    "in/core": randomBytes(2000),
    [`in/${SECRET}.txt`]: "named\n",
    "run/notes.txt": Buffer.from(`\ufeff${LINE}`, "utf16le"),
    "run/unmarked.log": Buffer.from(LINE, "utf16le"),
    "run/koi8": Buffer.from(`${"\xef\xdb\xc9\xc2\xcb\xc1 ".repeat(200)}\n${LINE}`, "latin1"),
    "run/logs.zip": Buffer.from(zipSync({ "zipped.log": Buffer.from(LINE) })),
  });
  execFileSync("sh", ["-c", "tar -cJf gather.tar.xz in && tar -czf run/outer.tar.gz gather.tar.xz"], { cwd: box.dir });
  const { files, text, reason } = await bundleOf(box);
  expect(files["outer.unpacked/gather.unpacked/in/old.log"]).toBe(REDACTED);
  expect(text("journal.export.log")).toContain("node unknown: 10.1.0.10 said [REDACTED]");
  expect(text("notes.txt")).toBe(REDACTED);
  expect(files["logs.unpacked/zipped.log"]).toBe(REDACTED);
  expect(text("koi8")).toContain(REDACTED);
  expect(text("in/[REDACTED].txt")).toBe("named\n");
  for (const name of ["kubeadmin-password", "in/core", "unmarked.log"]) {
    expect([text(name), reason("missing", name)]).toEqual([undefined, expect.stringMatching(/^left out/)]);
  }
  expect(JSON.stringify(files)).not.toContain(SECRET);
});

test("a truncated archive gives what it holds", async () => {
  const packed = gzipSync(`${LINE}${randomBytes(50_000).toString("hex")}`);
  const { text, reason } = await bundleOf(sandbox({ "run/a.log.gz": packed.subarray(0, 20_000) }));
  expect(text("a.log")).toContain(REDACTED);
  expect(reason("cutShort", "a.log")).toMatch(/could not be read to its end/);
});

test("a long log keeps its start and its end", async () => {
  const box = sandbox({ "run/a.log": `first\n${LINE.repeat(100_000)}last\n` });
  const { text, reason } = await bundleOf(box, { maxFileBytes: 1000 });
  const kinds = [
    ...new Set(
      text("a.log")
        .replace(/\d+ bytes/, "N bytes")
        .split("\n"),
    ),
  ];
  expect(kinds).toEqual(["first", REDACTED.trim(), "", "[rerack left out N bytes here]", "last"]);
  expect(reason("cutShort", "a.log")).toMatch(/^2.8 MB is over the limit/);
});

test("an interrupted bundle is still an archive, and lists what it lacks", async () => {
  const { problem, reason } = await bundleOf(sandbox({ "run/a.log": LINE }), { signal: AbortSignal.abort() });
  expect([problem, reason("missing", "a.log")]).toEqual([
    expect.stringMatching(/interrupted/),
    expect.stringMatching(/interrupted/),
  ]);
});

test("a cut file is whole within its limit, and otherwise a true start and end", () => {
  const path = sandbox().path("cut");
  const text = fc.string({ unit: fc.constantFrom(..."abcdefgh \n"), maxLength: 2000, size: "max" });
  fc.assert(
    fc.property(text, fc.integer({ min: 100, max: 900 }), fc.integer({ min: 1, max: 700 }), (input, limit, size) => {
      const file = new CutFile(path, limit);
      for (let at = 0; at < input.length; at += size) file.write(Buffer.from(input.slice(at, at + size)));
      const { bytes } = file.finish();
      const output = readFileSync(path, "utf8");
      expect([bytes, bytes <= limit]).toEqual([output.length, true]);
      if (input.length <= limit) return void expect(output).toBe(input);
      const [, start, leftOut, end] = /^(.*)\n\[rerack left out (\d+) bytes here\]\n(.*)$/s.exec(output);
      expect([start, end]).toEqual([input.slice(0, start.length), input.slice(start.length + Number(leftOut))]);
    }),
    { seed: 4, numRuns: 200 },
  );
});
