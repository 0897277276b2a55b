import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { fail, orPass, pass, skip, warn } from "../../../checks/verdicts.ts";
import { readSmallFile } from "../../../files/small-file.ts";
import { FileError, isMapping, readYamlFile, type YamlOptions } from "../../../formats/yaml/file.ts";
import type { Verdict } from "../../../model/check.ts";
import type { Bootstrap } from "../bootstrap.ts";
import { bootstrapCheck } from "./bootstrap-check.ts";

export const filesCheck = bootstrapCheck(
  {
    id: "starlingx-overrides",
    summary: "The bootstrap playbook will find an override file, and can read it",
    stage: "input",
  },
  (bootstrap) => {
    const { name, folder, files, overrides } = bootstrap;
    const isConfigured = files.includes(join(folder, `${name}.yml`)) || !overrides.isDefault("external_oam_subnet");
    const faults = [...files.flatMap(judgeFile), ...(isConfigured ? [] : judgeAbsence(bootstrap))];
    if (files.length === 0 && isConfigured) return [pass("The overrides come from -e.")];
    return orPass(faults, `The overrides come from ${files.join(", ")}.`);
  },
);

function judgeAbsence({ name, folder, files, overrides }: Bootstrap): Verdict[] {
  const file = join(folder, `${name}.yml`);
  const misnamed = join(folder, `${name}.yaml`);
  if (files.includes(misnamed) || (files.length > 0 && !existsSync(misnamed))) return [];
  const message = `There is no ${file}, so the playbook would go on with its default addresses and password.`;
  if (existsSync(misnamed))
    return [fail(message, `Rename ${basename(misnamed)} to ${basename(file)}.`, { file: misnamed })];
  // The defaults suit a virtual lab, but no one names a folder in order to get them.
  const judge = overrides.text("override_files_dir") && !overrides.isDefault("override_files_dir") ? fail : warn;
  return [
    judge(message, "Write that file, or name its folder with -e override_files_dir=/FULL/PATH. sudo changes HOME.", {
      file,
    }),
  ];
}

function judgeFile(file: string): Verdict[] {
  if (readSmallFile(file)?.startsWith("$ANSIBLE_VAULT")) {
    return [{ ...skip(`${file} is in a vault, so its values are not checked.`), file }];
  }
  const faults = problemsOf(file, { allowDuplicateKeys: true });
  if (faults.length > 0) return faults;
  return problemsOf(file, {}).map((fault) => ({ ...fault, status: "warn", fix: "Ansible takes the last of the two." }));
}

function problemsOf(file: string, options: YamlOptions): Verdict[] {
  try {
    const { value } = readYamlFile(file, options);
    if (value === null || isMapping(value)) return [];
    return [
      fail("It is loaded as an override file, but holds no variables.", "Write `name: value` lines, or move it away.", {
        file,
        line: 1,
      }),
    ];
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return error.problems.map(({ message, line }) =>
      fail(`In the override file, ${message}`, "Correct the file.", { file, line }),
    );
  }
}
