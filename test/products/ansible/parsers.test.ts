import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatArguments, parseArguments } from "../../../src/products/ansible/arguments.ts";
import { builtInPlaybook } from "../../../src/products/ansible/built-in.ts";
import { parseIni, readConfig } from "../../../src/products/ansible/config-file.ts";
import { parseEvent } from "../../../src/products/ansible/events.ts";
import { hasStaleFacts } from "../../../src/products/ansible/fact-cache.ts";
import { readLoadError } from "../../../src/products/ansible/load-error.ts";
import { judgeRun } from "../../../src/products/ansible/outcome.ts";
import { Tally } from "../../../src/products/ansible/tally.ts";
import { extraVariables, secretsAmong } from "../../../src/products/ansible/variables.ts";
import { ROOT, sandbox } from "../../support/sandbox.ts";

const SEED = { seed: 20_260_101 };

test("arguments are read as argparse reads them", () => {
  const words = ["-bKihosts", "--lim=web", "-e", "-x", "a.yml", "--vault-pass-file", "v", "--new", "--", "-b.yml"];
  expect(parseArguments(words)).toEqual({
    options: [
      { name: "--become" },
      { name: "--ask-become-pass" },
      { name: "--inventory", value: "hosts" },
      { name: "--limit", value: "web" },
      { name: "--extra-vars", value: "-x" },
      { name: "--vault-password-file", value: "v" },
      { name: "--new" },
    ],
    playbooks: ["a.yml", "-b.yml"],
    positions: [4, 9],
  });
});

test("arguments that are written out again mean the same", () => {
  const valued = fc.tuple(fc.constantFrom("-i", "-e", "--lim", "--key-file"), fc.string());
  const word = fc.oneof(valued, fc.tuple(fc.constantFrom("-bK", "--check", "-vv", "site.yml", "a b")));
  const property = fc.property(fc.array(word), (words) => {
    const { options, playbooks } = parseArguments(words.flat());
    expect(parseArguments(formatArguments(options, playbooks))).toMatchObject({ options, playbooks });
  });
  fc.assert(property, SEED);
});

test("ansible.cfg is read as Python's configparser reads it", () => {
  const value = fc.stringMatching(/^[a-z/:=#;%~ ]{0,12}$/);
  const entry = fc.tuple(
    fc.constantFrom(" = ", "=", ": "),
    value,
    fc.constantFrom("", " ; note", "\n  more", "\n# note\n"),
  );
  const texts = fc.sample(fc.array(entry), SEED).map((entries) => {
    const lines = entries.map((parts, index) => `Key${index}${parts.join("")}`);
    return ["[defaults]", ...lines, ""].join("\n");
  });
  const script = `
import configparser, json, sys
def read(text):
    parser = configparser.ConfigParser(inline_comment_prefixes=(";",))
    parser.read_string(text)
    return {"defaults." + key: value.strip() for key, value in parser.items("defaults", raw=True)}
print(json.dumps([read(text) for text in json.load(sys.stdin)]))`;
  const expected = JSON.parse(execFileSync("/usr/bin/python3", ["-c", script], { input: JSON.stringify(texts) }));
  expect(texts.map((text) => Object.fromEntries(parseIni(text)))).toEqual(expected);
});

test("the callback path keeps the user's, from the file that Ansible would choose", () => {
  const box = sandbox({
    "ansible.cfg": "[defaults]\ncallback_plugins=here:~/x\n",
    "other/ansible.cfg": "[defaults]\nhome=h\n",
  });
  const own = (env) =>
    readConfig(box.dir, { HOME: box.home, ...env })
      .pluginPath("callback")
      .split(":")
      .slice(0, -1);
  expect(own({})).toEqual([box.path("here"), join(box.home, "x")]);
  expect(own({ ANSIBLE_CALLBACK_PLUGINS: "env" })).toEqual([box.path("env")]);
  expect(own({ ANSIBLE_CONFIG: "other" })[0]).toBe(box.path("other/h/plugins/callback"));
  chmodSync(box.dir, 0o777);
  expect(own({})).not.toContain(box.path("here"));
});

test("no text makes a reader throw", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.json(),
    fc.constantFrom("ERROR! ", "\nOrigin: /a:1", '{"event":"result"', "[", "\n"),
  );
  const property = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join("");
    expect(parseEvent(text)).toBeUndefined();
    expect(readLoadError(text)?.message ?? "").not.toContain("\n");
    expect(extraVariables({ args: parseArguments(["-e", text]), cwd: "/nowhere", env: {} })).toHaveLength(1);
    parseIni(text);
  });
  fc.assert(property, SEED);
});

test("secrets are found in every form of extra variable", () => {
  const box = sandbox({ "vars.yml": "registry: { user: me, password: three }\npasswords: { root: four }\n" });
  const words = ["-e", "a=1 db_pass='o ne'", "-e", '{"token": "two", "b": "{{ c }}"}', "-e", "@vars.yml"];
  const sets = extraVariables({ args: parseArguments(words), cwd: box.dir, env: {} });
  expect(sets.flatMap(({ values }) => secretsAmong(values))).toEqual(["o ne", "two", "three", "four"]);
});

function tallyOf(events) {
  const tally = new Tally();
  for (const [at, event] of events.entries()) tally.add(parseEvent(JSON.stringify({ at, ...event })));
  return tally;
}

const PLAY = { event: "play", name: "all", pattern: "all", hosts: 2 };
const task = (id) => ({ event: "task", id, name: `Task ${id}`, gathering: false });

test("interleaved results go to their own tasks, and the statistics decide what was rescued", () => {
  const tally = tallyOf([
    ...[PLAY, task("1"), task("2")],
    { event: "result", host: "a", id: "1", status: "rescued", details: { msg: "", stdout: "x\napply-failed" } },
    { event: "result", host: "b", id: "2", status: "failed", details: { msg: "forgiven after all" } },
    { event: "stats", failed: ["a"] },
  ]);
  const { outcome } = judgeRun({
    exitCode: 2,
    tally,
    args: parseArguments([]),
    stderr: "",
    wrapped: true,
    aborted: false,
  });
  expect(outcome).toMatchObject({ message: '"Task 1" failed on a: apply-failed', failedHosts: ["a"] });
});

test("a retry and the hosts still awaited are shown", () => {
  const started = ["a", "b"].map((host) => ({ event: "start", host, id: "1" }));
  const done = { event: "result", host: "a", id: "1", status: "changed" };
  const tally = tallyOf([
    PLAY,
    task("1"),
    ...started,
    done,
    { event: "retry", host: "b", id: "1", number: 3, limit: 30 },
  ]);
  expect(tally.progress()).toMatchObject({
    stage: "Play on all",
    detail: "Task 1",
    retry: "retry 3 of 30 on b",
    awaiting: ["b"],
    hosts: { total: 2, changed: 1 },
  });
});

test("only the first playbook after a cleanup or a reinstall drops its cached facts", () => {
  const step = (id, more) => ({
    id,
    kind: "ansible-playbook",
    config: { "ansible-playbook": ["x.yml"] },
    recover: [],
    reinstalls: [],
    ...more,
  });
  const steps = [step("1"), step("2"), step("3", { kind: "boot", reinstalls: ["all"] }), step("4")];
  const stale = (cleanup, attempt) =>
    [steps[0], steps[1], steps[3]].map((one) =>
      hasStaleFacts(one, { prepare: [], cleanup, steps }, { attempt, repeat: false }),
    );
  expect(stale([], 1)).toEqual([false, false, true]);
  expect(stale([], 2)).toEqual([true, false, true]);
  expect(stale([step("0")], 1)).toEqual([true, false, true]);
});

test("a file of the user's comes before a built-in playbook of the same name", () => {
  const box = sandbox({ "starlingx-recover.yml": "[]" });
  const builtIn = join(ROOT, "playbooks/starlingx-recover.yml");
  const words = ["starlingx-recover.yml", "starlingx-recover", "rerack:starlingx-recover"];
  expect(words.map((word) => builtInPlaybook(word, box.dir))).toEqual([undefined, builtIn, builtIn]);
});

test.for(["callback/rerack_events.py", "cache/rerack_inspect.py"])("%s has no syntax that Python 2.7 lacks", (name) => {
  const script = `
import ast, sys
NEWER = "JoinedStr NamedExpr AnnAssign Nonlocal YieldFrom Await AsyncFunctionDef MatMult Match Starred".split()
tree = ast.parse(open(sys.argv[1], encoding="ascii").read())
assert ast.unparse(tree.body[1]) == "from __future__ import absolute_import"
for node in ast.walk(tree):
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[-1], ast.Starred):
        node.args[-1] = node.args[-1].value
for node in ast.walk(tree):
    parts = [getattr(node, part, None) for part in ("annotation", "returns", "kwonlyargs", "posonlyargs", "cause")]
    if type(node).__name__ in NEWER or any(parts) or (isinstance(node, ast.Dict) and None in node.keys):
        print(ast.dump(node))`;
  const file = join(ROOT, "src/products/ansible/plugins", name);
  expect(execFileSync("/usr/bin/python3", ["-c", script, file], { encoding: "utf8" })).toBe("");
});
