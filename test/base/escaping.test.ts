import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvLine, latexText, markdownText, portableName } from "../../base/escaping.ts";

const awkward = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",;\\{}%$&#_^~<>|[]*`./: aé') });

test("a CSV cell comes back as it was, and never as a formula", () =>
  fc.assert(
    fc.property(awkward, (text) => {
      const [[, cell, number]] = parse(csvLine(["a", text, -1.5]));
      expect([text, `'${text}`]).toContain(cell);
      expect([/^\s*[=+\-@]/.test(cell), number]).toEqual([false, "-1.5"]);
    }),
  ));

test("LaTeX and Markdown are left with no unescaped special character", () =>
  fc.assert(
    fc.property(awkward, (text) => {
      expect(latexText(text).replace(/\\text[a-z]+\{\}|\\[&%$#_]|^\{\}/g, "")).not.toMatch(/[\\{}&%$#_^~\n]/);
      expect(markdownText(text).replace(/\\./g, "")).not.toMatch(/[\\|<>[\]*`\n]/);
    }),
  ));

test("a portable name is one visible path segment", () => {
  fc.assert(fc.property(awkward, (text) => void expect(portableName(text)).toMatch(/^(?![.-])[\w.-]*[\w-]$/)));
  expect(["..", "NUL.csv", "data.csv"].map(portableName)).toEqual(["__", "_NUL.csv", "data.csv"]);
});
