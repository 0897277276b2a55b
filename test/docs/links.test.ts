import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { expect, test } from "vitest";
import { manualPages } from "../../scripts/docs/stale-docs.js";
import { ROOT } from "../support/sandbox.ts";

const prose = (file) => readFileSync(file, "utf8").replace(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them from the headings. */
function anchorsOf(file) {
  return [...prose(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link in the manual leads to a file and a heading that exist", () => {
  const pages = [...manualPages(), join(ROOT, "CONTRIBUTING.md"), join(ROOT, "SECURITY.md")];
  const links = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([text, path, anchor]) => ({
      place: `${relative(ROOT, page)}: ${text}`,
      target: path ? resolve(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(links).not.toEqual([]);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ place }) => place)).toEqual([]);
});
