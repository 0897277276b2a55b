import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { quoteCommand } from "../../src/formats/text.ts";
import { FileError, MAX_YAML_BYTES, parseYaml, readYamlFile } from "../../src/formats/yaml/file.ts";
import { loadPlan } from "../../src/plan/load-plan.ts";
import { splitWords } from "../../src/plan/words.ts";
import { PRODUCTS } from "../../src/workflows/products.ts";
import { sandbox } from "../support/sandbox.ts";

const load = (text, inputs = {}) =>
  loadPlan(parseYaml("/lab/rack.yaml", text), { products: PRODUCTS, set: {}, env: {}, ...inputs });
const withSteps = (text) => `version: 1\nsteps: [{ command: "true" }]\n${text}`;
const commandOf = (plan) => plan.steps[0].config.command;

describe("a wrong plan", () => {
  test("gets exit 2 and every problem at once, with its line and no secret", async () => {
    const plan = `version: 1
hosts:
  - name: m0
    role: mastr
    bmc: { adress: x, password: [hunter2-secret] }
retyr: { attempts: 3 }
steps:
  - comand: ls
  - command: ls \${BULD}
    timeout: 20
    onFailur: stop
  - command: ls
    hosts: [m1]
vars: { BUILD: 1 }
`;
    const { exitCode, stderr } = await sandbox({ "rerack.yaml": plan }).rerack(["run"]);
    expect(exitCode).toBe(2);
    expect(stderr.trim().split("\n")).toEqual([
      'rerack.yaml:4: hosts[1].role: expected one of: bootstrap, master, arbiter, worker. Did you mean "master"?',
      "rerack.yaml:5: hosts[1].bmc.password: expected { env: NAME }, { file: PATH } or a string.",
      'rerack.yaml:5: hosts[1].bmc.adress: unknown key. Did you mean "address"?',
      'rerack.yaml:6: retyr: unknown key. Did you mean "retry"?',
      'rerack.yaml:8: steps[1].comand: unknown kind of step. Did you mean "command"?',
      'rerack.yaml:9: steps[2].command: ${BULD} is not set. Did you mean "BUILD"? Add it to vars, export it, or pass --set BULD=VALUE.',
      "rerack.yaml:10: steps[2].timeout: expected a duration with its unit, such as 90s, 20m or 1h30m.",
      'rerack.yaml:11: steps[2].onFailur: unknown key. Did you mean "onFailure"?',
      'rerack.yaml:13: steps[3].hosts[1]: no host or role is called "m1". Did you mean "m0"?',
    ]);
  });

  test.for([
    ["steps: [{ command: ls }]", "version: missing; start the plan with"],
    ["version: 2\nsteps: [{ command: ls }]", ":1: version: expected 1"],
    ["version: 1\nsteps: []", "at least one step"],
    ["version: 1\nsteps:\n\t- command: ls", ":3: this line is indented with a tab"],
    [withSteps("version: 1"), ':3: the key "version" stands twice'],
    ["version:\u00a01\nsteps: [{ command: ls }]", ":1: this line has a no-break space"],
    [`\`\`\`yaml\n${withSteps("```")}`, ":1: this is a Markdown fence"],
    ["version: 1\nsteps:\n  - command:\u00a0ls\n    name: x", ":3: this line has a no-break space"],
    ["version: 1\nsteps: [{ command: [echo, ${X}] }]", 'a value with ${NAME} or a comma needs "quotes"'],
    ["- hosts: all", "rerack ansible-playbook"],
    ["version: 1\nsteps: [{ command: ls, check: {} }]", "a step has one kind"],
    ["version: 1\nsteps: [{ command: ls 'a }]", "a quote is not closed"],
    ["version: 1\nsteps: [{ command: ls, become: yes }]", "works only with `hosts`"],
    [withSteps("ssh: { password: { env: LAB_PW } }"), "LAB_PW is not set"],
    [withSteps("ssh: { password: !vault abc }"), "only Ansible can read"],
    [withSteps('vars: { A: "${B}", B: "${A}" }\nname: ${A}'), "defined by itself"],
    [withSteps("hosts: [{ name: a }, { name: a }]"), "has this name too"],
    [withSteps("hosts: [{ name: a, address: -oProxyCommand=x }]"), "does not start with -"],
  ])("%j is refused with %j", ([text, message]) => {
    expect(() => load(text)).toThrow(message);
  });

  test("over the size or alias limit is refused", () => {
    const big = sandbox().write("big.yaml", "#".repeat(MAX_YAML_BYTES + 1));
    expect(() => readYamlFile(big)).toThrow("the limit is 2 MB");
    const levels = Array.from(
      { length: 12 },
      (_, level) => `x-${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]`,
    );
    expect(() => load(withSteps(`x-0: &a0 x\n${levels.join("\n")}`))).toThrow("Use fewer aliases");
  });

  test("of any shape gives a FileError, never a crash", () => {
    const keys = [
      "version",
      "steps",
      "command",
      "hosts",
      "name",
      "vars",
      "env",
      "recover",
      "ssh",
      "check",
      "__proto__",
    ];
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(1, null, "", "${", "${A}", "all", "'"),
        fc.array(tie("value"), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 4 }),
      ),
    }));
    fc.assert(
      fc.property(fc.oneof(value.map(JSON.stringify), fc.string()), (text) => {
        try {
          expect(load(text).plan.steps).not.toEqual([]);
        } catch (error) {
          expect(error).toBeInstanceOf(FileError);
        }
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});

describe("variables", () => {
  const plan = 'version: 1\nvars: { A: plan, B: "${A}/b" }\nsteps: [{ command: "echo ${B} $$ $HOME $${A}" }]';

  test("come from --set, then the environment, then the plan", () => {
    expect(commandOf(load(plan).plan)).toEqual(["echo", "plan/b", "$", "$HOME", "${A}"]);
    expect(commandOf(load(plan, { env: { A: "env" } }).plan)[1]).toBe("env/b");
    expect(commandOf(load(plan, { env: { A: "env" }, set: { A: "${B} $$" } }).plan)[1]).toBe("${B} $$/b");
  });

  test("KUBECONFIG is the attempt's only in a plan that runs the installer", () => {
    const steps = "version: 1\nsteps:\n  - command: cat ${KUBECONFIG}\n";
    const env = { KUBECONFIG: "/mine" };
    expect(commandOf(load(steps, { env }).fill({}))[1]).toBe("/mine");
    const installing = load(`${steps}  - openshift-install: create manifests`, { env });
    expect(commandOf(installing.fill({ KUBECONFIG: "/attempt" }))[1]).toBe("/attempt");
  });
});

describe("a plan as people save it", () => {
  const clean = `version: 1
vars: { BUILD: 4.20, MODE: 0644 }
x-login: &login { user: core, port: 22 }
hosts:
  - name: m0
    ssh: { <<: *login, port: 2222 }
    disks: [{ path: /dev/sda, serial: 0x5000c500a1b2c3d4 }]
watch: { earlyStop: no }
steps:
  - command: [echo, "\${BUILD}", "\${MODE}", 52:54:00:12:34:56, yes]
`;

  test.for([
    ["clean", Buffer.from(clean)],
    ["BOM and CRLF", Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`)],
    ["UTF-16LE", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\ufeff${clean}`, "utf16le").swap16()],
    ["Latin-1 in a comment", Buffer.from(`# café\n${clean}`, "latin1")],
    ["document marks and comments", Buffer.from(`---\n# rack\n${clean}cleanup:\n---\n`)],
  ])("%s", ([, bytes]) => {
    const { plan } = loadPlan(readYamlFile(sandbox().write("rerack.yaml", bytes)), {
      products: PRODUCTS,
      set: {},
      env: {},
    });
    expect(commandOf(plan)).toEqual(["echo", "4.20", "0644", "52:54:00:12:34:56", "yes"]);
    expect(plan.hosts).toMatchObject([
      { ssh: { user: "core", port: 2222 }, disks: [{ serial: "0x5000c500a1b2c3d4" }] },
    ]);
    expect(plan.watch.earlyStop).toBe(false);
  });
});

test("any words survive quoting and splitting", () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: "binary" })), (words) => {
      expect(splitWords(quoteCommand(words))).toEqual(words);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(splitWords('a\\ b "c \\" d"e \\\n f')).toEqual(["a b", 'c " de', "f"]);
});
