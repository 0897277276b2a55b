import { UsageError } from "../../model/usage-error.ts";
import { manifestOf, renderManifest } from "../../output/manifest.ts";
import { podInputs } from "../../workflows/pod-inputs.ts";
import { environment, rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { readPlanFile } from "../parse/plan-path.ts";
import { print, printJson } from "../terminal/streams.ts";

const CRON = /^(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|([\d*?,/-]+ +){3}[\w*?,/-]+ +[\w*?,/-]+)$/;
const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;
const CLAIM = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;

interface ManifestFlags extends CommonOptions {
  image: string;
  schedule?: string;
  namespace?: string;
  claim?: string;
  planDir?: string;
  hostNetwork: boolean;
  set?: Record<string, string>;
  release?: string;
  wait?: boolean;
  holdOnFailure?: number;
}

export async function manifestCommand(path: string | undefined, flags: ManifestFlags): Promise<number> {
  const env = environment();
  const { image, claim, hostNetwork, set = {}, release, wait, holdOnFailure } = flags;
  const schedule = flags.schedule?.trim();
  const planDir = flags.planDir?.replace(/(?<=.)\/+$/, "");
  // The pod must lock where its author does.
  const namespace = flags.namespace ?? /^kubernetes:(.+)/.exec(env.RERACK_LOCKS ?? "")?.[1];
  requireForm("--image", image, /^\w[\w.:/@-]*$/, "an image, such as registry.example.com/lab/rerack:1");
  requireForm("--schedule", schedule, CRON, 'the five fields of cron, in quotes, such as "0 20 * * *"');
  requireForm("--namespace", namespace, NAMESPACE, "lower-case letters, digits and -");
  requireForm("--claim", claim, CLAIM, "the name of a PersistentVolumeClaim");
  requireForm("--plan-dir", planDir, /^\/./, "the absolute path of a folder in the image");
  const passedOn = [
    ...Object.entries(set).flatMap(([name, value]) => ["--set", `${name}=${value}`]),
    ...(release === undefined ? [] : [`--release=${release}`]),
    ...(holdOnFailure === undefined ? [] : ["--hold-on-failure", `${Math.ceil(holdOnFailure)}s`]),
    ...(wait ? ["--wait"] : []),
  ];
  const inputs = podInputs({ home: rerackHome(), env }, readPlanFile(path), { set, planDir });
  const manifest = manifestOf(inputs, { image, schedule, namespace, claim, hostNetwork, flags: passedOn });
  if (flags.json) printJson({ apiVersion: "v1", kind: "List", items: manifest.items });
  else print(renderManifest(manifest));
  return 0;
}

function requireForm(flag: string, value: string | undefined, form: RegExp, expected: string): void {
  if (value !== undefined && !form.test(value)) throw new UsageError(`${flag} is "${value}". Expected ${expected}.`);
}
