import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseEntry } from "../../src/products/openshift/log/entries.ts";
import { ProgressReader } from "../../src/products/openshift/log/progress.ts";
import { ROOT } from "../support/sandbox.ts";

const FOLDER = join(ROOT, "../shared/installer/transcripts");
const recordings = readdirSync(FOLDER)
  .filter((file) => /^\d.*\.json$/.test(file))
  .map((file) => ({ name: file.slice(0, -5), ...JSON.parse(readFileSync(join(FOLDER, file), "utf8")) }))
  .filter(({ argv }) => argv);

const ASSETS = "Generating assets";
const API = "Waiting for the Kubernetes API";
const BOOTSTRAP = ["Bootstrapping", "Bootstrap complete"];
const INITIALIZE = "Initializing the cluster";
const SETTLE = "Waiting for the operators to settle";
const COMPLETE = "Install complete";
const VALIDATE = "Validating the hosts";
const ISO = "Getting the base ISO";
const AGENT_START = [VALIDATE, "Ready to install", "Preparing the hosts", "Installing the hosts"];

/** By recording: the stages, and then what differs from no percentage, nothing awaited, no expiry and no advance. */
const EXPECTED = [
  [/^06-bootstrap-no-kubeconfig|^12-agent-wait-(empty-dir|state-removed)/, []],
  [/^06-bootstrap-success|^05-rerun-false-success-(bootstrap|changed)/, [API, ...BOOTSTRAP], { advanced: true }],
  [/^06-bootstrap-timeout-api-up/, [API, "Bootstrapping"], { expired: true, advanced: true }],
  [/^06-|^12-plain-wait/, [API], { expired: true }],
  [/^10-signal-wait/, [API]],
  [/^07-.*api-refused/, [INITIALIZE], { expired: true }],
  [/^07-install-no-ingress-ca/, [INITIALIZE], { percents: [100], advanced: true }],
  [
    /^07-install-operator-unstable/,
    [INITIALIZE, SETTLE],
    { percents: [100], awaited: ["ingress"], expired: true, advanced: true },
  ],
  [
    /^07-install-timeout-failing/,
    [INITIALIZE],
    { percents: [58, 84], awaited: ["ingress"], expired: true, advanced: true },
  ],
  [
    /^07-install-success-debug/,
    [INITIALIZE, SETTLE, "Waiting for the console", COMPLETE],
    { percents: [11, 58, 84, 100], awaited: ["ingress"], advanced: true },
  ],
  [
    /^07-install-success|^05-rerun-false-success-install/,
    [INITIALIZE, SETTLE, "Waiting for the console", COMPLETE],
    { percents: [100], advanced: true },
  ],
  [/^12-agent-wait-bootstrap-success/, BOOTSTRAP, { advanced: true }],
  [/^12-agent-wait-cancelled/, ["Cancelled"]],
  [/^12-agent-wait-cluster-error/, ["Stopped: hosts are in error"], { expired: true }],
  [/^12-agent-wait-wrong-boot-order/, ["Stopped: a host needs attention"], { expired: true }],
  [/^12-agent-wait-(nothing-up|old-cluster)/, ["Waiting for the hosts to boot"], { expired: true }],
  [/^12-agent-wait-validation-stuck/, [VALIDATE], { awaited: ["master-1"], expired: true }],
  [
    /^12-agent-wait-install-timeout/,
    [...BOOTSTRAP, INITIALIZE],
    { awaited: ["ingress"], expired: true, advanced: true },
  ],
  [
    /^12-agent-wait-install-success/,
    [...AGENT_START, ...BOOTSTRAP, INITIALIZE, COMPLETE],
    { percents: [84, 100], awaited: ["master-1"], advanced: true },
  ],
  [/^11-agent-create-(image|pxe-files)-offline/, [ISO]],
  [/^11-agent-(create-image-rerun$|bad|no-rendezvous)/, []],
  [/^11-agent-create-(image|pxe-files)/, [ISO, "Building the image"], { advanced: true }],
  [/^08-gather-(?!masters-only|no-address)/, ["Gathering logs"]],
  // These generate nothing: they reject the config, or find all in the state file.
  [/^0[189]-|^02-(broken|create-install-config)|^03-output-tty-error|^04-config-(?!unknown-field)/, []],
  [/^05-rerun-(after-rm-star$|expired-files-present|nothing-changed|truncated)|^10-signal-create-resume/, []],
  [/^(0[2-5]|10|11)-/, [ASSETS]],
];

function follow({ logAppended }) {
  const reader = new ProgressReader();
  const failingHosts = () =>
    reader.agent.state.hosts.filter(({ failing }) => failing.length > 0).map(({ name }) => name);
  const steps = logAppended
    .map(parseEntry)
    .map((entry) => ({ entry, advanced: reader.read(entry), ...reader.progress, failing: failingHosts() }));
  const changes = (key) =>
    steps
      .map((step) => step[key])
      .filter((value) => value !== undefined)
      .filter((value, index, all) => value !== all[index - 1]);
  return { reader, steps, changes };
}

test("there are recordings to read", () => {
  expect(recordings.length).toBeGreaterThan(100);
});

test.each(recordings)("$name: stages, percentage, awaited operators and expiry", (recording) => {
  const [, stages, differences] = EXPECTED.find(([pattern]) => pattern.test(recording.name));
  const { reader, steps, changes } = follow(recording);
  expect({
    stages: changes("stage"),
    percents: changes("percent"),
    awaited: [...new Set(steps.flatMap(({ awaiting = [], failing }) => [...awaiting, ...failing]))],
    expired: reader.hasExpired,
    advanced: steps.some(({ advanced }) => advanced),
  }).toEqual({ stages, percents: [], awaited: [], expired: false, advanced: false, ...differences });
  expect(changes("detail").join()).not.toContain("FAKEx");
});

const logged = recordings.filter(({ logAppended, stderrIsTty }) => logAppended.length > 0 && !stderrIsTty);

test.each(logged)("$name: the messages are those on stderr, and a failure has its reason", (recording) => {
  const { reader, steps } = follow(recording);
  const lines = new Set(
    steps.flatMap(({ entry }) => entry.message.split("\n").map((line) => `${entry.level} ${line}`)),
  );
  const printed = recording.stderr.flatMap((line) => {
    const [, level, message] = /^level=(info|warning|error|fatal) msg=(.*)/.exec(line) ?? [];
    return level ? [`${level} ${message}`] : [];
  });
  expect(printed.filter((line) => !lines.has(line))).toEqual([]);
  if (!recording.exitCode) return expect(reader.reason).toBeUndefined();
  expect(recording.stderr.join("\n").replace(": : ", ": ")).toContain(reader.reason.split("\n")[0]);
  expect(reader.reason).not.toMatch(/^failed to fetch|usually happens|not functioning properly/);
});

const timed = recordings.filter(({ logAppended }) => logAppended.some((line) => line.includes("(until ")));

test.each(timed)("$name: the deadline is the time that the installer printed", (recording) => {
  for (const { entry, deadline } of follow(recording).steps) {
    const [, hour, minute, half] = /\(until (\d+):(\d+)([AP])M UTC\)/.exec(entry.message) ?? [];
    if (!hour) continue;
    const clock = `${String((hour % 12) + (half === "P" ? 12 : 0)).padStart(2, "0")}:${minute}`;
    expect(deadline.slice(11, 16)).toBe(clock);
  }
});
