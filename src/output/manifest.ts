import { createHash } from "node:crypto";
import { basename, relative } from "node:path";
import { stringify } from "yaml";
import { printable, quoteCommand } from "../formats/text.ts";
import { POD_HOME, type PodInputs } from "../model/pod.ts";

const STATE = "/var/lib/rerack";
const GROUP = 1001;
/** For the capture after a stop. */
const GRACE_SECONDS = 900;
/** A night that the cluster missed is not made up for in the working day. */
const LATEST_START_SECONDS = 3600;
/** A CronJob's name may have 52 characters. */
const LONGEST_NAME = 52;

export interface ManifestOrder {
  image: string;
  /** rerack's, after the plan. */
  flags: string[];
  schedule?: string;
  namespace?: string;
  /** An existing claim for `RERACK_HOME`. */
  claim?: string;
  hostNetwork: boolean;
}

export interface Manifest {
  items: object[];
  /** The shell commands that make the Secrets which it refers to. */
  secrets: string[];
}

export function manifestOf(inputs: PodInputs, order: ManifestOrder): Manifest {
  const { schedule, namespace, claim } = order;
  const name = resourceName(inputs.name);
  const labels = { "app.kubernetes.io/name": "rerack", "app.kubernetes.io/instance": name };
  const resource = (apiVersion: string, kind: string, body: object = {}): object => ({
    ...{ apiVersion, kind, metadata: { name, namespace, labels } },
    ...body,
  });
  // A second pod would wipe the rack again.
  const job = { backoffLimit: 0, template: { metadata: { labels }, spec: podOf(name, inputs, order) } };
  const rbac = "rbac.authorization.k8s.io";
  const items = [
    resource("v1", "ServiceAccount"),
    resource(`${rbac}/v1`, "Role", {
      rules: [
        { apiGroups: ["coordination.k8s.io"], resources: ["leases"], verbs: ["list", "create", "patch", "delete"] },
      ],
    }),
    resource(`${rbac}/v1`, "RoleBinding", {
      roleRef: { apiGroup: rbac, kind: "Role", name },
      subjects: [{ kind: "ServiceAccount", name, namespace }],
    }),
    claim === undefined &&
      resource("v1", "PersistentVolumeClaim", {
        spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "50Gi" } } },
      }),
    !inputs.isInImage &&
      resource("v1", "ConfigMap", {
        data: Object.fromEntries(inputs.planFiles.map(({ path, text }) => [keyOf(path), text])),
      }),
    schedule === undefined
      ? resource("batch/v1", "Job", { spec: job })
      : resource("batch/v1", "CronJob", {
          spec: {
            schedule,
            concurrencyPolicy: "Forbid",
            startingDeadlineSeconds: LATEST_START_SECONDS,
            jobTemplate: { spec: job },
          },
        }),
  ];
  return { items: items.filter((item) => item !== false), secrets: secretCommands(name, inputs, namespace) };
}

export function renderManifest({ items, secrets }: Manifest): string {
  const notes = [
    "Applying this is your consent to the plan's cleanup, wipe, power and boot steps.",
    "It locks by Leases. Those who share its hosts need RERACK_LOCKS=kubernetes:NAMESPACE too.",
    ...(secrets.length > 0 ? ["It refers to Secrets. Make them first, and again when one of these changes:"] : []),
    ...secrets.map((command) => `  ${command}`),
  ];
  // Kubernetes reads YAML 1.1, in which `on` and `0755` are no texts.
  const documents = items.map((item) =>
    stringify(item, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 }),
  );
  return `${notes.map((note) => `# ${printable(note).replace(/[\u2028\u2029]/g, " ")}\n`).join("")}${documents.join("---\n")}`;
}

function podOf(
  name: string,
  inputs: PodInputs,
  { image, flags, namespace, claim, hostNetwork }: ManifestOrder,
): object {
  const ownNamespace = { name: "POD_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } };
  const values = { ...inputs.variables, HOME: POD_HOME, RERACK_HOME: STATE, RERACK_USER: name };
  const env = [
    ...(namespace === undefined ? [ownNamespace] : []),
    { name: "RERACK_LOCKS", value: `kubernetes:${namespace ?? "$(POD_NAMESPACE)"}` },
    ...Object.entries(values).map(([variable, value]) => ({ name: variable, value: literal(value) })),
    ...inputs.secretVariables.map((key) => ({ name: key, valueFrom: { secretKeyRef: { name: `${name}-env`, key } } })),
  ];
  const { volumes, mounts } = filesOf(name, inputs);
  return {
    restartPolicy: "Never",
    serviceAccountName: name,
    terminationGracePeriodSeconds: GRACE_SECONDS,
    // BMCs fetch ISOs from the pod, and cannot reach the cluster's own network.
    ...(hostNetwork && { hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet" }),
    // The pause container then reaps what tools leave behind.
    shareProcessNamespace: true,
    // By default every start would open all raw logs on the volume to the group.
    securityContext: { runAsNonRoot: true, fsGroup: GROUP, fsGroupChangePolicy: "OnRootMismatch" },
    containers: [
      {
        name: "rerack",
        image,
        command: ["rerack", "run", inputs.planFile, "--yes", ...flags].map(literal),
        workingDir: inputs.dir,
        env,
        resources: { requests: { cpu: "500m", memory: "1Gi" } },
        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
        volumeMounts: [{ name: "state", mountPath: STATE }, ...mounts],
      },
    ],
    volumes: [{ name: "state", persistentVolumeClaim: { claimName: claim ?? name } }, ...volumes],
  };
}

/** The plan's folder is one volume. Each file outside it, or beside a plan in the image, is mounted by itself. */
function filesOf(
  name: string,
  { dir, isInImage, planFiles, files }: PodInputs,
): { volumes: object[]; mounts: object[] } {
  const isInFolder = ({ path }: { path: string }): boolean => !isInImage && path.startsWith(`${dir}/`);
  const volumeOf = (volume: string, isWanted: typeof isInFolder, placeOf: (path: string) => string): object[] => {
    const itemsOf = (list: { path: string; isProgram?: boolean }[]): object[] =>
      list
        .filter(isWanted)
        .map(({ path, isProgram }) => ({ key: keyOf(path), path: placeOf(path), mode: isProgram ? 0o550 : undefined }));
    const [texts, others] = [itemsOf(planFiles), itemsOf(files)];
    const sources = [
      ...(texts.length > 0 ? [{ configMap: { name, items: texts } }] : []),
      ...(others.length > 0 ? [{ secret: { name: `${name}-files`, items: others } }] : []),
    ];
    return sources.length > 0 ? [{ name: volume, projected: { defaultMode: 0o440, sources } }] : [];
  };
  const isOutside = (file: { path: string }): boolean => !isInFolder(file);
  return {
    volumes: [...volumeOf("plan", isInFolder, (path) => relative(dir, path)), ...volumeOf("files", isOutside, keyOf)],
    mounts: [
      ...(isInImage ? [] : [{ name: "plan", mountPath: dir, readOnly: true }]),
      ...[...planFiles, ...files]
        .filter(isOutside)
        .map(({ path }) => ({ name: "files", mountPath: path, subPath: keyOf(path), readOnly: true })),
    ],
  };
}

/** The values go through a pipe, so that none is on a command line. */
function secretCommands(name: string, { secretVariables, files }: PodInputs, namespace: string | undefined): string[] {
  const create = (suffix: string, words: string[]): string =>
    quoteCommand([
      "kubectl",
      ...(namespace ? ["-n", namespace] : []),
      "create",
      "secret",
      "generic",
      name + suffix,
      ...words,
    ]);
  const lines = secretVariables.map((variable) => `"${variable}=\${${variable}:?}"`).join(" ");
  return [
    ...(secretVariables.length > 0
      ? [`printf '%s\\n' ${lines} | ${create("-env", ["--from-env-file=/dev/stdin"])}`]
      : []),
    ...(files.length > 0
      ? [
          create(
            "-files",
            files.map(({ path, from }) => `--from-file=${keyOf(path)}=${from}`),
          ),
        ]
      : []),
  ];
}

/** Kubernetes fills in `$(NAME)`, and reads `$$` as `$`. */
function literal(text: string): string {
  return text.split("$").join("$$");
}

function keyOf(path: string): string {
  return `${digestOf(path)}-${basename(path)
    .replace(/[^\w.-]/g, "_")
    .slice(-60)}`;
}

/** Where the plan's name had to be changed, a digest keeps two plans apart. */
function resourceName(plan: string): string {
  const plain = `rerack-${plan}`;
  if (/^[a-z\d-]*[a-z\d]$/.test(plain) && plain.length <= LONGEST_NAME) return plain;
  const words = plain.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return `${words
    .join("-")
    .slice(0, LONGEST_NAME - 7)
    .replace(/-$/, "")}-${digestOf(plan)}`;
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 6);
}
