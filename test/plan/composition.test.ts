import { expect, test } from "vitest";
import { openBundle } from "../evidence/helpers.ts";
import { outline, planBox, shell } from "../support/plans.ts";
import { sandbox } from "../support/sandbox.ts";

const SITE = `ssh: { user: core, port: 2222, password: { file: word } }
vars: { A: site, B: site }
retry: { attempts: 2, repeats: 0 }
steps: [{ command: [echo, of-the-site] }]
`;

test("included files are merged key by key, the plan's own keys and lists win, and paths start at their own file", async () => {
  const plan =
    "version: 1\ninclude: [../site/site.yaml]\nvars: { B: own }\nsteps: [{ command: [sh, -c, 'echo ${A} ${B} >> seen; exit 1'] }]\n";
  const box = sandbox({ "site/site.yaml": SITE, "site/word": "made-up-word", "rack/rerack.yaml": plan });
  const { json } = await box.json(["run", "rack"]);
  expect([json.attempts.length, box.read("rack/seen")]).toEqual([2, "site own\nsite own\n"]);
  box.write("site/site.yaml", SITE.replace("A: site", "A: changed"));
  expect((await box.json(["resume", json.id, "--from", "1"])).json.error).toContain("has changed");
});

test.for([
  ["retry:\n  atempts: 2\n", "site.yaml", 2, 'Did you mean "attempts"'],
  ["include: rerack.yaml\n", "site.yaml", 1, "would include itself"],
  ["- a list\n", "rerack.yaml", 2, "must hold plan keys"],
  ["include: gone.yaml\n", "gone.yaml", undefined, "there is no such file"],
])("a fault in an included file is told where it stands: %j", async ([site, file, line, message]) => {
  const box = sandbox({
    "site.yaml": site,
    "rerack.yaml": "version: 1\ninclude: site.yaml\nsteps: [{ command: [echo] }]\n",
  });
  expect((await box.json(["run"])).json.problems).toEqual([{ file, line, message: expect.stringContaining(message) }]);
});

test("a step sets variables for the later ones, and a secret one is masked", async () => {
  const box = planBox({
    vars: { DECLARED: "default" },
    steps: [
      shell("set", 'echo "SEEN=a b" >> $RERACK_OUTPUT; ./more'),
      {
        command: [
          "sh",
          "-c",
          'echo "$1|$2|$SEEN|$RERACK_ATTEMPT" > seen; echo "$ADMIN_TOKEN"; exit 1',
          "sh",
          "${SEEN}",
          "${DECLARED}",
        ],
      },
    ],
  });
  box.write(
    "more",
    '#!/bin/sh\nprintf "DECLARED=x=y\\r\\nADMIN_TOKEN=made-up-5678\\nRERACK_ATTEMPT=9\\nnonsense\\n" >> "$RERACK_OUTPUT"\n',
  );
  const { json, stderr } = await box.json(["run"]);
  expect(box.read("seen")).toBe("a b|x=y|a b|1\n");
  expect(stderr).toMatch(/RERACK_ATTEMPT is left as it is.*line 5 is not NAME=value/s);
  expect(JSON.stringify(openBundle(box, json.bundle).files)).not.toContain("made-up-5678");
});

test("forEach runs here once for each host, with its name as text, and a repeat takes only the failed", async () => {
  const hosts = [
    { name: "a; touch x", address: "192.0.2.1", role: "master" },
    { name: "b", address: "192.0.2.2", role: "worker" },
  ];
  const script =
    'echo "$1|$RERACK_HOST_ADDRESS|$ROLE" >> trace; [ "$1" != b ] || [ -e once ] || { touch once; echo lab fault: repeat; exit 3; }';
  const step = {
    name: "ipl",
    command: ["sh", "-c", script, "sh", "${RERACK_HOST}"],
    forEach: "all",
    env: { ROLE: "${RERACK_HOST_ROLE}" },
  };
  const box = planBox({ hosts, steps: [step] });
  const { json } = await box.json(["run", "--no-checks", "--offline"]);
  expect([outline(json), json.attempts[0].steps[0].failedHosts]).toEqual([["ipl:failed ipl:passed"], ["b"]]);
  expect(box.trace().sort()).toEqual(["a; touch x|192.0.2.1|master", "b|192.0.2.2|worker", "b|192.0.2.2|worker"]);
  box.write("rerack.yaml", { version: 1, hosts, steps: [{ command: ["echo", "${RERACK_HOST}"] }] });
  expect((await box.json(["run"])).json.error).toContain("${RERACK_HOST} is not set");
});
