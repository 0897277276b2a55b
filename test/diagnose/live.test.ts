import { expect, test } from "vitest";
import { createLineMatcher } from "../../src/diagnose/live.ts";
import { signatures } from "./support.ts";

function feedAll(...texts) {
  const matcher = createLineMatcher(signatures);
  return texts.flatMap((text, index) => matcher.feed({ file: "journal", line: index + 1, text, host: "b0" }));
}

const PULL_FAILED = "release-image-download.sh[9]: Pull failed. Retrying quay.io/a...";

test("a final signature gives its finding, with the line", () => {
  const text = 'F0301 10:00:01.0 1 render.go:66] machineNetwork CIDR is reserved and unsupported: "192.0.2.0"';
  const finding = { id: "reserved-machine-network", action: "stop", evidence: [{ line: 2, text, host: "b0" }] };
  expect(feedAll("Rendering CEO Manifests...", text)).toMatchObject([{ type: "matched", final: true, finding }]);
});

test.each(["systemd[1]: Finished Download the OpenShift Release Image.", "bootkube.service complete"])(
  "a fault that may clear is cleared, once, by: %s",
  (text) => {
    expect(feedAll(PULL_FAILED, text, text)).toMatchObject([
      { type: "matched", final: false },
      { type: "cleared", id: "release-image-never-pulled" },
    ]);
  },
);

const EARLY =
  "x509: certificate has expired or is not yet valid: current time 2020-01-01T00:00:00Z is before 2025-03-01T10:00:00Z";

test.each([
  ["ignition[812]: failed to fetch config: unsupported config version", "ignition[790]: files: files passed"],
  ["write /var/tmp/storage1/2: no space left on device", "systemd[1]: Finished Download the OpenShift Release Image."],
  [
    "eviction manager: must evict pod(s) to reclaim ephemeral-storage",
    '"Eviction manager: able to reduce resource pressure without evicting pods."',
  ],
  [
    "systemd[1]: crio.service: Failed with result 'exit-code'.",
    "systemd[1]: Started Container Runtime Interface for OCI (CRI-O).",
  ],
  [
    "Failed to start Docker Application Container Engine.",
    "systemd[1]: Started docker.service - Docker Application Container Engine.",
  ],
  [EARLY, "ignition[812]: GET result: OK"],
  [EARLY, "chronyd[700]: System clock was stepped by 163591200.1 seconds"],
  [EARLY.replace("before", "after"), "level=info msg=API v1.32.1 up"],
  ["etcd: x509: certificate is valid for 10.4.0.9, not 10.5.0.9", "bootkube.service complete"],
])("a lasting fault has its all-clear (%#)", (fault, allClear) => {
  expect(feedAll(fault, allClear).map(({ type }) => type)).toEqual(["matched", "cleared"]);
});

test("the passing errors of a healthy bootstrap raise nothing", () => {
  const events = feedAll(
    "bootkube.sh[9]: Error: unhealthy cluster",
    "bootkube.sh[9]: etcdctl failed. Retrying in 5 seconds...",
    'bootkube.sh[9]: "99_a.yaml": unable to get REST mapping: no matches for kind "MachineConfig"',
    "bootkube.sh[9]: Unable to resolve API_URL api.a.test",
    'kubelet.sh[9]: E0301 10:00:00.0 9 reflector.go:1] Get "https://localhost:6443": connect: connection refused',
    "kubelet.sh[9]: E0301 10:00:00.0 9 a.go:1] x509: certificate signed by unknown authority",
    "level=warning msg=Host m0 validation: Host couldn't synchronize with any NTP server",
  );
  expect(events).toEqual([]);
});
