// Builds what `titer cite` prints: a methods paragraph and a BibTeX entry. A citation names every input by its digest,
// because a benchmark's name alone does not say which data or prompt was used.

import { sortedEntries } from "../base/collections.ts";
import { latexText } from "../base/escaping.ts";
import { rowFormatter } from "../base/terminal-text.ts";
import { counted, listed, nonZero } from "../base/wording.ts";
import { digestOfJson, shortId } from "../cache/digest.ts";
import { sourcesOf } from "../manifests/cited.ts";
import { showEndpoint, showSample } from "../manifests/inputs.ts";
import type { CitedModel, Manifest } from "../manifests/manifest.ts";
import type { ManifestFile } from "../manifests/manifest-file.ts";
import { scorePhrase } from "./score-text.ts";

export interface ResultCitation {
  readonly manifest: string;
  readonly name: string;
  readonly cites: readonly { readonly role: string; readonly name: string; readonly digest: string }[];
  readonly methods: string;
  readonly text: string;
  readonly bibtex: string;
}

const INTERVALS = {
  wilson: "Wilson's score interval",
  "student-t": "Student's t interval",
  bootstrap: "a percentile bootstrap",
  "clustered-wilson": "Wilson's score interval at the clusters' effective sample size",
  "clustered-t": "Student's t interval with a cluster-robust standard error",
};

const listAll = (items: readonly string[]): string => listed(items, Number.POSITIVE_INFINITY);

const modelPhrase = (model: CitedModel): string => {
  if (model.api === "built-in") return `${model.name} (a built-in baseline)`;
  const served =
    model.served.length > 0 ? [`reported by the server as ${listAll(model.served.map((each) => each.model))}`] : [];
  const settings = sortedEntries(model.parameters).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return `${model.name} (${[showEndpoint(model), ...served, settings.join(", ")].join("; ")})`;
};

const jurySentences = ({ jury }: Manifest): string[] =>
  jury
    ? [
        `Each reply was graded from ${jury.scale.join(" to ")} for ${listAll(jury.criteria)} by ${listAll(jury.judges.map(modelPhrase))}, with the template ${jury.prompt.file} (${shortId(jury.prompt.digest)}); an instance needed ${counted(jury.quorum, "valid verdict")}.`,
      ]
    : [];

const methodsOf = ({ id, manifest }: ManifestFile): string => {
  const { benchmark, data, prompt, sample, model, main_metric, scores, titer, caveats, status } = manifest;
  const { split, examples, about } = manifest;
  const given = Object.entries(manifest.arguments ?? {}).map(([name, value]) => `${name}=${value}`);
  const main = scores[main_metric];
  const { answered: _answered, ...otherOutcomes } = model.outcomes;
  const revision = listAll(data.map(({ file, digest }) => `${file} (${shortId(digest)})`));
  return [
    `We evaluated ${modelPhrase(model)} on the ${benchmark.name} benchmark with Titer ${titer.version}.`,
    // A prompt with no file of its own is stored under a phrase such as "the standard format", which needs no label.
    `The configuration was ${benchmark.file} (SHA-256 ${shortId(benchmark.digest)}), the data ${revision} and ${prompt.file.startsWith("the ") ? "" : "the prompt template "}${prompt.file} (${shortId(prompt.digest)}).`,
    `We scored ${showSample(sample)}${split === undefined ? "" : ` of the ${split} split`}, with ${counted(sample.trials, "trial")} each.`,
    ...(given.length > 0 ? [`The benchmark's arguments were ${listAll(given)}.`] : []),
    ...(examples ? [`Each prompt held ${counted(examples.count, "example")} from the ${examples.split} split.`] : []),
    ...(about?.prompt_source ? [`The prompt's wording is from: ${about.prompt_source.replace(/\.$/, "")}.`] : []),
    ...jurySentences(manifest),
    ...(nonZero(otherOutcomes).length > 0
      ? [`Replies that were not plain answers (${listAll(nonZero(otherOutcomes))}) were scored like the rest.`]
      : []),
    ...(main
      ? [`The mean ${main_metric} was ${scorePhrase(main)}${main.interval ? `, by ${INTERVALS[main.interval]}` : ""}.`]
      : []),
    ...(status === "complete" ? [] : ["The run was incomplete, and missing instances are left out of its scores."]),
    ...caveats,
    `The result's manifest is ${id}.`,
  ].join(" ");
};

/** `date` is when the result was first logged. It is undefined for a result that is in no log. */
export const citationOf = (file: ManifestFile, date: string | undefined): ResultCitation => {
  const { id, manifest } = file;
  const { name, metrics, titer } = manifest;
  const cites = [
    ...sourcesOf(manifest).map(({ role, file: cited, digest }) => ({ role, name: cited, digest })),
    { role: "metrics", name: metrics.join(", "), digest: digestOfJson(metrics) },
  ];
  const methods = methodsOf(file);
  const rows = [["  manifest", id], ...cites.map((cited) => [`  ${cited.role}`, cited.digest, cited.name])];
  const text = [
    `${name}, evaluated with Titer ${titer.version}${date ? ` on ${date.slice(0, 10)}` : ""}`,
    ...rows.map(rowFormatter(rows, ["left", "left", "left"])),
    "",
    "Methods",
    methods,
  ];
  const fields = {
    title: `{${latexText(`Evaluation result ${name}`)}}`,
    howpublished: latexText(`Titer ${titer.version}, manifest ${id}`),
    ...(date && { year: latexText(date.slice(0, 4)) }),
    note: latexText(cites.map((cited) => `${cited.role} ${cited.name}, ${cited.digest}`).join("; ")),
    annote: latexText(methods),
  };
  const bibtex = [
    `@misc{titer-${shortId(id)},`,
    ...Object.entries(fields).map(([key, value]) => `  ${key} = {${value}},`),
    "}",
  ];
  return { manifest: id, name, cites, methods, text: text.join("\n"), bibtex: bibtex.join("\n") };
};
