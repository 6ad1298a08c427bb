// Writes a suite's results as flat tables: CSV for a spreadsheet, Markdown for a README and LaTeX for a paper. `verify`
// compares a bundle's tables with these bytes, so a change here needs a new bundle format.

import { csvLine, latexText, markdownText } from "../../base/escaping.ts";
import { shortId } from "../../cache/digest.ts";
import type { ValueTable } from "../../manifests/audit/values.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { hasNotApplicable, scoreCells } from "../score-text.ts";

/** Has one row for each result and metric, at full precision. */
export const resultsCsv = (files: readonly ManifestFile[]): string => {
  const showsNotApplicable = hasNotApplicable(files.map(({ manifest }) => manifest));
  return [
    [
      "run",
      "benchmark",
      "model",
      "metric",
      "main",
      "mean",
      "ci95_low",
      "ci95_high",
      "n",
      "missing",
      ...(showsNotApplicable ? ["not_applicable"] : []),
      "status",
      "manifest",
    ],
    ...files.flatMap(({ id, manifest: { name, benchmark, model, main_metric, scores, status } }) =>
      Object.entries(scores).map(([metric, { mean, ci95, n, missing, not_applicable = 0 }]) => [
        ...[name, benchmark.name, model.name, metric, String(metric === main_metric)],
        ...[mean, ci95?.[0] ?? null, ci95?.[1] ?? null, n, missing],
        ...(showsNotApplicable ? [not_applicable] : []),
        ...[status, id],
      ]),
    ),
  ]
    .map(csvLine)
    .join("");
};

const HEADINGS = ["Benchmark", "Model", "Metric", "Score", "95% interval", "n", "Missing", "Manifest"];
const ALIGNMENT = "lllrlrrl";

const mainRows = (files: readonly ManifestFile[]): string[][] =>
  files.flatMap(({ id, manifest: { benchmark, model, main_metric, scores, sample } }) => {
    const score = scores[main_metric];
    const cut = sample.instances < sample.rows ? ` (${sample.instances} of ${sample.rows})` : "";
    return score ? [[benchmark.name + cut, model.name, main_metric, ...scoreCells(score), shortId(id)]] : [];
  });

const caveatsOf = (files: readonly ManifestFile[]): string[] =>
  files.flatMap(({ id, manifest }) => manifest.caveats.map((caveat) => `Caveat for ${shortId(id)}: ${caveat}`));

export const resultsMarkdown = (files: readonly ManifestFile[]): string => {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |\n`;
  return [
    line(HEADINGS),
    line([...ALIGNMENT].map((side) => (side === "r" ? "--:" : "---"))),
    ...mainRows(files).map((cells) => line(cells.map(markdownText))),
    ...caveatsOf(files).map((caveat) => `\n${markdownText(caveat)}\n`),
  ].join("");
};

/** Uses only a plain `tabular`, so that it needs no LaTeX package. */
export const resultsLatex = (files: readonly ManifestFile[]): string => {
  const line = (cells: readonly string[]): string => `${cells.map(latexText).join(" & ")} \\\\`;
  return [
    `\\begin{tabular}{${ALIGNMENT}}`,
    "\\hline",
    line(HEADINGS),
    "\\hline",
    ...mainRows(files).map(line),
    "\\hline",
    "\\end{tabular}",
    ...caveatsOf(files).map((caveat) => `\\par{\\footnotesize ${latexText(caveat)}}`),
    "",
  ].join("\n");
};

/** Has one row for each instance and trial. An empty cell is a missing value. */
export const valuesCsv = (metrics: readonly string[], table: ValueTable): string =>
  [
    ["instance", "trial", ...metrics],
    ...[...table].flatMap(([id, trials]) =>
      trials.map((values, trial) => [id, trial + 1, ...metrics.map((metric) => values[metric] ?? null)]),
    ),
  ]
    .map(csvLine)
    .join("");
