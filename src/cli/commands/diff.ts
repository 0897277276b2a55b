import { renderDiff } from "../../output/diff-text.ts";
import { diffJson } from "../../output/json.ts";
import { withSpinner } from "../../output/spinner.ts";
import { diffRuns } from "../../workflows/diff.ts";
import { rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson } from "../terminal/streams.ts";

export async function diffCommand(
  first: string | undefined,
  second: string | undefined,
  { json }: CommonOptions,
): Promise<number> {
  const ids = [first, second].filter((id) => id !== undefined);
  const diff = await withSpinner("Reading the runs", () => diffRuns(rerackHome(), ids));
  if (json) printJson(diffJson(diff));
  else print(renderDiff(diff));
  return 0;
}
