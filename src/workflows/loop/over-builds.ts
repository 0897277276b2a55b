import type { YamlFile } from "../../formats/yaml/file.ts";
import { UsageError } from "../../model/usage-error.ts";
import type { LoopRecord, LoopRules } from "../../store/loops.ts";
import type { RunOptions } from "../options.ts";
import { openPlan } from "../plans/open-plan.ts";
import { buildsBetween, requireReleaseName } from "../releases.ts";
import { type Request, withLab } from "../request.ts";
import { loopPlan } from "./loop.ts";

const MOST_RUNS = 40;
const MOST_VALUES = 1000;

export interface BisectOrder {
  /** Builds of one stream, or else a variable's values. */
  over: { good: string; bad: string } | NonNullable<LoopRules["vary"]>;
  cause?: string;
  maxRuns?: number;
}

/** A loop that chooses each value by what it will tell. Each run has one attempt, as a second would hide the fault. */
export async function bisectPlan(
  request: Request,
  yaml: YamlFile,
  { over, cause, maxRuns = MOST_RUNS }: BisectOrder,
  options: RunOptions & { resume?: boolean },
): Promise<LoopRecord> {
  const vary =
    "values" in over
      ? over
      : {
          name: "release",
          isRelease: true,
          values: await withLab(request, openPlan(request, yaml, options), {}, (lab) =>
            buildsBetween(request, lab, over.good, over.bad),
          ),
        };
  if (vary.values.length < 2 || vary.values.length > MOST_VALUES || new Set(vary.values).size < vary.values.length)
    throw new UsageError(`A bisect takes 2 to ${MOST_VALUES} different values, from a good one to a bad one.`);
  const rules = { count: maxRuns, untilFailure: false, pauseSeconds: 0, vary, bisect: { cause } };
  return loopPlan(request, yaml, rules, { attempts: 1, ...options });
}

/** A loop that installs each new build of the plan's stream once. */
export async function followReleases(
  request: Request,
  yaml: YamlFile,
  rules: LoopRules,
  options: RunOptions & { resume?: boolean },
): Promise<LoopRecord> {
  const eachRelease = await withLab(request, openPlan(request, yaml, options), {}, async (lab) =>
    requireReleaseName(lab, "--each-release needs a stream"),
  );
  return loopPlan(request, yaml, { ...rules, eachRelease }, options);
}
