import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { builtInSignatureFiles } from "../../src/diagnose/matching/built-in.ts";
import { isHint } from "../../src/diagnose/matching/signature.ts";
import { readSignatureFile } from "../../src/diagnose/matching/signature-file.ts";
import { messagesOf } from "../../src/diagnose/records/messages.ts";
import { CAUSE_CATEGORIES } from "../../src/model/diagnosis.ts";
import { diagnoseText } from "./support.ts";

const builtIn = builtInSignatureFiles().flatMap((file) => readSignatureFile(file).map(({ signature }) => signature));

/** A topic that is never named stands beside an `unknown`. */
function bestOf(diagnosis, signature) {
  if (!isHint(signature) || signature.weight > 11) return diagnosis;
  expect(diagnosis.category, diagnosis.evidence[0]?.text).toBe("unknown");
  return diagnosis.others.find(({ category }) => category !== "unknown");
}

describe("the built-in signatures", () => {
  test("have ids of their own", () => {
    const ids = builtIn.map(({ id }) => id);
    expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
  });

  test("cover every category", () => {
    expect(CAUSE_CATEGORIES.filter((category) => !builtIn.some((one) => one.category === category))).toEqual([]);
  });

  test("have an example for each pattern, and a counterexample", () => {
    const unshown = builtIn.flatMap(({ match, examples }) => {
      const messages = examples.flatMap(messagesOf);
      return match.filter((pattern) => !messages.some((message) => new RegExp(pattern, "i").test(message)));
    });
    expect(unshown).toEqual([]);
    expect(builtIn.filter(({ counterexamples }) => counterexamples.length === 0)).toEqual([]);
  });

  test("keep every released id, since retry.rules may name it", () => {
    const released = readFileSync(new URL("released-ids.txt", import.meta.url), "utf8")
      .trim()
      .split("\n");
    expect(released.filter((id) => !builtIn.some((one) => one.id === id))).toEqual([]);
  });

  test("that are a guess are never watched, and advise nothing", async () => {
    const guesses = builtIn.filter(isHint);
    expect(guesses.filter(({ watch }) => watch)).toEqual([]);
    for (const { examples } of guesses)
      expect(await diagnoseText(examples[0], { failed: true })).toMatchObject({ confidence: "low", action: "unclear" });
  });

  test("name the same cause inside the result of a task on localhost", async () => {
    const causes = builtIn.filter(({ category }) => category !== "none" && category !== "unknown");
    const changed = [];
    for (const signature of causes) {
      const { category, examples } = signature;
      for (const msg of examples.filter((example) => !/^fatal: |\n/.test(example))) {
        const result = `fatal: [localhost]: FAILED! => {"msg": ${JSON.stringify(msg)}, "warnings": []}`;
        if (bestOf(await diagnoseText(result), signature)?.category !== category) changed.push(msg);
      }
    }
    expect(changed).toEqual([]);
  });

  // Reading the files has already run each signature against its own examples and counterexamples.
  test.each(builtIn.filter(({ category }) => category !== "none"))(
    "$id outranks the others on its examples",
    async (signature) => {
      for (const example of signature.examples) {
        const { id } = bestOf(await diagnoseText(example, { failed: true }), signature);
        expect(signature.means === "failure" ? id.slice(0, -7) : id, example).toBe(signature.id);
      }
    },
  );
});
