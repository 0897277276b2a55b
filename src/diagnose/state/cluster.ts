// What ClusterVersion and the cluster operators say of themselves, in a must-gather or in rerack's capture.
import { isMap, isSeq, LineCounter, parseDocument, type YAMLMap } from "yaml";

export interface Condition {
  /** `ClusterVersion` or `ClusterOperator`. */
  kind: string;
  name: string;
  type: string;
  status: string;
  reason: string;
  message: string;
  line: number;
}

/** Of one object or a list of them, in YAML or JSON. Gives what it can of a file that is cut short. */
export function conditionsIn(text: string): Condition[] {
  const lineCounter = new LineCounter();
  const { contents } = parseDocument(text, { lineCounter, schema: "failsafe", uniqueKeys: false });
  if (!isMap(contents)) return [];
  const objects = contents.has("items") ? mapsIn(contents.get("items")) : [contents];
  return objects.flatMap((object) =>
    mapsIn(object.getIn(["status", "conditions"])).map((condition) => {
      const field = (key: string): string => String(condition.get(key) ?? "");
      return {
        kind: String(object.get("kind")),
        name: String(object.getIn(["metadata", "name"])),
        ...{ type: field("type"), status: field("status"), reason: field("reason"), message: field("message") },
        line: lineCounter.linePos(condition.range?.[0] ?? 0).line,
      };
    }),
  );
}

function mapsIn(node: unknown): YAMLMap[] {
  return isSeq(node) ? node.items.filter((item) => isMap(item)) : [];
}

export function isBad({ type, status }: Condition): boolean {
  return type === "Available" ? status === "False" : (type === "Degraded" || type === "Failing") && status === "True";
}

/** As the installer would print it, which is what the signatures know. */
export function inInstallerWords({ kind, name, type, status, reason, message }: Condition): string {
  const what =
    kind === "ClusterVersion"
      ? "failed to initialize the cluster"
      : `Cluster operator ${name} ${type} is ${status} with ${reason}`;
  return `level=error msg=${what}: ${message.replaceAll("\n", "\\n")}`;
}
