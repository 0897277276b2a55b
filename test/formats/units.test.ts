import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLines } from "../../src/formats/lines.ts";
import { fileNameOf, printable } from "../../src/formats/text.ts";
import { formatDuration, parseDuration, parseSize } from "../../src/formats/units.ts";

const holds = (property) => fc.assert(property, { seed: 1, numRuns: 1000 });
const anyText = fc.string({ unit: "binary" });

test("a duration is the sum of its parts, and a printed one reads back to within its smaller unit", () => {
  holds(
    fc.property(fc.nat(400), fc.nat(99), fc.nat(99), (hours, minutes, seconds) => {
      const total = hours * 3600 + minutes * 60 + seconds;
      expect(parseDuration(`${hours}h ${minutes}m${seconds}s`)).toBe(total);
      expect(total - parseDuration(formatDuration(total))).toBeLessThan(total < 3600 ? 1 : total < 86_400 ? 60 : 3600);
    }),
  );
});

test.for(["", "20", "-1s", "1e3s", "m", "1.s", "5 minutes", "1,5h"])("%j is no duration", (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test("sizes tell decimal from binary", () => {
  expect(["512", "20MB", "1.5 kb", "1GiB", "big"].map(parseSize)).toEqual([512, 20e6, 1500, 2 ** 30, undefined]);
});

test("lines are the same wherever the reads end", () => {
  const line = anyText.map((text) => text.replace(/[\r\n]/g, ""));
  holds(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const seen = [];
      const splitter = splitLines((text) => seen.push(text));
      const bytes = Buffer.from(lines.map((text) => `${text}\r\n`).join(""));
      for (let start = 0; start < bytes.length; start += size) splitter.push(bytes.subarray(start, start + size));
      splitter.flush();
      expect(seen).toEqual(lines);
    }),
  );
});

test("printable text holds no control character", () => {
  holds(fc.property(fc.string({ unit: "binary-ascii" }), (text) => !/\p{Cc}/u.test(printable(`\x1b]0;${text}\x9b2J`))));
});

test("any name becomes one visible path component of its own", () => {
  holds(
    fc.property(anyText, (name) => {
      expect(fileNameOf(name)).not.toMatch(/^\.|\//);
      expect(decodeURIComponent(fileNameOf(name))).toBe(name);
    }),
  );
});
