// The citation on the page of a bundle of format 2. `verify` compares that page with this wording, so it must never
// change. Every other citation comes from citation.ts.

import { sortedEntries } from "../base/collections.ts";
import { latexText } from "../base/escaping.ts";
import { counted, listed, nonZero } from "../base/wording.ts";
import { digestOfJson, shortId } from "../cache/digest.ts";
import { sourcesOf } from "../manifests/cited.ts";
import { showEndpoint, showSample } from "../manifests/inputs.ts";
import type { CitedModel, Manifest } from "../manifests/manifest.ts";
import type { ManifestFile } from "../manifests/manifest-file.ts";
import { scorePhrase } from "./score-text.ts";

const INTERVALS: Readonly<Record<string, string>> = {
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

export const releasedCitationOf = (file: ManifestFile): { readonly methods: string; readonly bibtex: string } => {
  const { id, manifest } = file;
  const { name, metrics, titer } = manifest;
  const cites = [
    ...sourcesOf(manifest).map(({ role, file: cited, digest }) => `${role} ${cited}, ${digest}`),
    `metrics ${metrics.join(", ")}, ${digestOfJson(metrics)}`,
  ];
  const methods = methodsOf(file);
  const bibtex = [
    `@misc{titer-${shortId(id)},`,
    `  title = {{${latexText(`Evaluation result ${name}`)}}},`,
    `  howpublished = {${latexText(`Titer ${titer.version}, manifest ${id}`)}},`,
    `  note = {${latexText(cites.join("; "))}},`,
    `  annote = {${latexText(methods)}},`,
    "}",
  ];
  return { methods, bibtex: bibtex.join("\n") };
};
