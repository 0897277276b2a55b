import fc from "fast-check";
import { expect, test } from "vitest";
import { digestOf } from "../../src/diagnose/baseline/digest.ts";
import { collectLines } from "../../src/diagnose/baseline/printed.ts";
import { shapeOf } from "../../src/diagnose/baseline/shape.ts";
import { diagnose } from "../../src/diagnose/diagnose.ts";
import { recordOf } from "../../src/diagnose/records/record.ts";
import { createSecrets } from "../../src/redact/secrets.ts";
import { sandbox } from "../support/sandbox.ts";
import { lines, signatures } from "./support.ts";

const secrets = createSecrets();
const hashOf = (text) => shapeOf(recordOf(text, 1)).hash;

function printed(text, path = "a.log") {
  const collector = collectLines({ file: path, path }, secrets);
  collector.push(Buffer.from(text));
  return collector.end();
}

function against(text, ...passed) {
  const passes = passed.map((one) => digestOf([printed(one)]));
  return diagnose([sandbox().write("a.log", text)], signatures, { failed: true, baseline: { passes, secrets } });
}

test.each([
  ["node m0 is ready", "node m0 is not ready"],
  ["GET /healthz status 200", "GET /healthz status 503"],
  ['"GET /readyz HTTP/1.1" 200 12', '"GET /readyz HTTP/1.1" 503 12'],
  ["GET /readyz 200 in 4ms", "GET /readyz 503 in 4ms"],
  ['{"statusCode":200}', '{"statusCode":503}'],
  ["a.service: Main process exited, code=exited, status=0", "a.service: Main process exited, code=exited, status=1"],
  ["ingress Available is True", "ingress Available is False"],
  ["eno1: Link is Up", "eno1: Link is Down"],
  ["changed: [n1]", "skipping: [n1]"],
])("%s differs from %s", (one, other) => expect(hashOf(one)).not.toBe(hashOf(other)));

test.each([
  ["Mar 01 10:00:00 a.lab crio[12]: Started 4f3a9c", "2026-04-02T11:12:13+0000 b.lab crio[3456]: Started 77e0aa"],
  ["pod dns-default-x7k2p is up", "pod dns-default-zqbvw is up"],
  ["link 52:54:00:ab:cd:ef at 10.0.0.1:22", "link aa:bb:0c:12:34:fe at 192.168.1.20:2222"],
  ["uid 0e1c7c52-abcd-4f6e-beef-1234567890ab", "uid 99999999-1111-4222-8333-abcdefabcdef"],
  ["wrote /tmp/ansible_abcdefgh/x", "wrote /tmp/ansible_qrstuvwx/y"],
  ["done on Mon Mar 2 10:00:00 2026 in 1m3s", "done on Friday Apr 10 09:01:02 2026 in 40.5s"],
  ["ok: [web]", "changed: [db -> localhost]"],
  ['time="2026-03-01T10:00:00Z" level=info msg="API is up"', "INFO API is up"],
])("%s is the same as %s", (one, other) => expect(hashOf(one)).toBe(hashOf(other)));

test("no log has an unusual or a missing line against itself, however it is cut into chunks", async () => {
  const text = fc.array(fc.string({ unit: "grapheme" }), { maxLength: 30 }).map((all) => all.join("\n"));
  fc.assert(
    fc.property(text, fc.nat(200), (log, cut) => {
      const collector = collectLines({ file: "a.log", path: "a.log" }, secrets);
      for (const part of [Buffer.from(log).subarray(0, cut), Buffer.from(log).subarray(cut)]) collector.push(part);
      expect(digestOf([collector.end()])).toEqual(digestOf([printed(log)]));
    }),
    { seed: 1 },
  );
  const log = lines("start", "error: try again", "end");
  expect(await against(log, log)).toMatchObject({ unusual: [], missing: [] });
});

test("a usual line that is reversed comes before new names", async () => {
  const usual = ["error: cannot watch the pod alpha yet", "mounting alpha", "the array is in sync"];
  const news = ["error: cannot watch the pod gamma yet", "mounting gamma", "the array is not in sync"];
  const { unusual } = await against(lines(...usual, ...news), lines(...usual));
  expect(unusual).toMatchObject([{ line: 6 }, {}, {}]);
});

test("good news that gives way to other words is a reversal too", async () => {
  const usual = ["mounting alpha", "the array was assembled successfully today"];
  const news = ["mounting gamma delta", "the array was assembled with gaps today", "polishing every brass gizmo"];
  expect((await against(lines(...usual, ...news), lines(...usual))).unusual[0]).toMatchObject({ line: 4 });
});

const entry = (second, said) =>
  `Mar 01 ${new Date(second * 1000).toISOString().slice(11, 19)} n1.lab gizmod[9]: ${said}`;

test("a line that passes print for a while is unusual where it goes on much longer, and to the end", async () => {
  const journal = (until, end) =>
    lines(...Array.from({ length: end }, (_, at) => entry(at * 60, at < until ? "the gizmo is not ready" : "idle")));
  const passed = journal(4, 50);
  expect((await against(journal(50, 50), passed)).unusual).toMatchObject([{ line: 1 }]);
  expect((await against(journal(6, 6), passed)).unusual).toEqual([]);
  expect((await against(journal(30, 50), passed)).unusual).toEqual([]);
  const retries = (count) => lines(...Array(count).fill("FAILED - RETRYING: [n1]: Wait for the gizmo"));
  expect((await against(retries(60), `${retries(2)}done\n`)).unusual).toMatchObject([{ line: 1 }]);
});

test("a program's burst of new lines, and known noise, come after a line that stands alone", async () => {
  const names = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"];
  const burst = names.map((name) => entry(600, `${name}ful ${name}ish ${name}ness ${name}ward`));
  const noise = entry(700, "Nameserver limits exceeded, some nameservers have been omitted");
  const failed = lines(entry(0, "start"), entry(300, "the sprocket wobbles badly"), ...burst, noise);
  const { unusual } = await against(failed, lines(entry(0, "start")));
  expect(unusual.slice(0, 2).map(({ line }) => line)).toContain(2);
  expect(unusual.slice(0, 2).map(({ line }) => line)).not.toContain(9);
});

test("a number counts once several passes have agreed on it", async () => {
  const log = (mtu, subnet, pid) => lines(`bond0 has mtu ${mtu}`, `node ip is ${subnet}.${pid}`, `child ${pid} ended`);
  const [failed, ...passes] = [log(1500, "10.9.9", 7), log(9000, "10.1.0", 5), log(9000, "10.1.0", 6)];
  expect((await against(failed, ...passes)).unusual.map(({ line }) => line)).toEqual([1, 2]);
  expect((await against(failed, passes[0])).unusual).toEqual([]);
});

test("missing are the lines that every pass has, the longest stretch first", async () => {
  const passes = [lines("aa", "bb", "cc", "once", "dd", "ee"), lines("aa", "bb", "cc", "dd", "ee")];
  const { missing } = await against(lines("aa", "cc"), ...passes);
  expect(missing.map(({ text }) => text)).toEqual(["dd", "ee", "bb"]);
});

test("a missing line is given as the program said it", async () => {
  const passed = lines("start", 'time="2026-03-01T10:00:00Z" level=info msg="API up"', '"msg": "done"');
  expect((await against("start\n", passed)).missing.map(({ text }) => text)).toEqual(["API up", '"msg": "done"']);
});

test("in a log whose middle is passed over, the lines of its end keep their numbers", async () => {
  const filler = `${"same ".repeat(20_000)}\n`;
  const { unusual } = await against(`${filler.repeat(200)}the gizmo jammed\n`, filler);
  expect(unusual[0]).toMatchObject({ line: 201, text: "the gizmo jammed" });
});

test("of appended logs, the last commands are compared, and an error before a pass is not usual", async () => {
  const command = (...said) => ["level=debug msg=OpenShift Installer 4.19.1", ...said];
  const failure = "level=error msg=the gizmo jammed";
  const failed = lines(...command("level=error msg=an older fault"), ...command(failure));
  const { unusual } = await against(failed, lines(...command(failure), ...command("level=info msg=fine")));
  expect(unusual).toEqual([{ file: expect.any(String), line: 4, text: failure }]);
});

test("a private key is not quoted, and the lines after it keep their numbers", async () => {
  const key = ["-----BEGIN PRIVATE KEY-----", "kqhkiGwBAQEFAASC", "BKcwggSjAgEAAoIB", "-----END PRIVATE KEY-----"];
  const { unusual } = await against(lines("start", ...key, "the gizmo failed"), lines("start"));
  expect(unusual[0]).toMatchObject({ line: 6, text: "the gizmo failed" });
  expect(JSON.stringify(unusual)).not.toMatch(/kqhki|BKcw/);
});

test("an error that never stops is no cause if it never stops in a pass either", async () => {
  const journal = (lastMinute) =>
    lines(
      ...Array.from({ length: 50 }, (_, minute) => {
        const said = minute <= lastMinute ? "write /var/cache/a: no space left on device" : "idle";
        return `Mar 01 10:${String(minute).padStart(2, "0")}:00 n1.lab cached[9]: ${said}`;
      }),
    );
  expect((await against(journal(50), journal(10))).id).toBe("disk-full");
  expect((await against(journal(50), journal(50))).category).toBe("unknown");
});

test("--baseline is repeatable, goes with a pipe, and refuses what is no log", async () => {
  const box = sandbox({ "one.log": lines("start", "on alpha", "end"), "two/a.log": lines("start", "on beta", "end") });
  const input = lines("start", "on alpha", "on beta", "the gizmo jammed");
  const args = ["diagnose", "-", "--baseline", "one.log", "--baseline", "two"];
  expect((await box.json(args, { input })).json).toMatchObject({
    unusual: [{ file: "stdin", line: 4, text: "the gizmo jammed" }],
    missing: [{ file: "one.log", text: "end" }],
  });
  expect(await box.rerack(["diagnose", "one.log", "--baseline", "none.log"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("There is no file or folder none.log"),
  });
});

test("the same words at another level are another line, however often they came before", () => {
  const log = printed(
    lines("level=info msg=the gizmo turned", "level=info msg=the gizmo turned", "level=error msg=the gizmo turned"),
  );
  expect(log.lines.map(({ count }) => count)).toEqual([2, 1]);
});
