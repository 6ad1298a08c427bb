// Builds what `titer cite` prints: a methods paragraph and a BibTeX entry. A citation names every input by its digest,
// because a benchmark's name alone does not say which data or prompt was used.

import * as Arr from "effect/Array";
import { latexText } from "../base/escaping.ts";
import { rowFormatter } from "../base/terminal-text.ts";
import { counted } from "../base/wording.ts";
import { digestOfJson, shortId } from "../cache/digest.ts";
import { type CallDates, isCalled, type Period, periodOf, spanOf } from "../manifests/call-dates.ts";
import { trueOfSample } from "../manifests/caveats.ts";
import { modelUnderTest, nodesOf, participantsOf, sourcesOf } from "../manifests/cited.ts";
import type { CitedFile, CitedModel, Manifest } from "../manifests/manifest.ts";
import type { ManifestFile } from "../manifests/manifest-file.ts";
import {
  accessPhrase,
  INTERVAL_NAMES,
  listAll,
  outcomePhrases,
  periodPhrase,
  roleName,
  samplePhrase,
  settingPhrases,
} from "./methods/phrases.ts";
import { scorePhrase } from "./score-text.ts";

export interface ResultCitation {
  readonly manifest: string;
  readonly name: string;
  readonly cites: readonly { readonly role: string; readonly name: string; readonly digest: string }[];
  /** The first and the last day of each participant's calls, where they are known. */
  readonly calls: CallDates;
  readonly methods: string;
  readonly text: string;
  readonly bibtex: string;
}

export interface DatedResult extends ManifestFile {
  readonly calls?: CallDates | undefined;
  /** When the result was logged or bundled. It gives the year of a result whose calls have no dates. */
  readonly date?: string | undefined;
}

const modelPhrase = (model: CitedModel): string => {
  const served = model.served.map((each) => each.model);
  const details = !isCalled(model)
    ? []
    : [served.length > 0 ? `reported by the server as ${listAll(served)}` : "", settingPhrases(model).join(", ")];
  return `${model.name} (${[accessPhrase(model), ...details].filter(Boolean).join("; ")})`;
};

const filePhrase = ({ file, digest }: CitedFile): string => `${file} (${shortId(digest)})`;

/** A template with no file of its own is stored under a phrase, such as "the standard format". */
const templatePhrase = (template: CitedFile): string =>
  `${template.file.startsWith("the ") ? "" : "the template "}${filePhrase(template)}`;

/** A template's digest leaves out the instructions, the system prompt and the examples. This one covers them all. */
const promptsDigest = (manifest: Manifest): string | undefined => nodesOf(manifest, "prompts")[0]?.output.digest;

const promptSentences = (manifest: Manifest): (string | undefined)[] => {
  const { prompt, examples, about } = manifest;
  const digest = promptsDigest(manifest);
  return [
    digest &&
      `The prompts as sent have the digest ${shortId(digest)}${prompt.file.startsWith("the ") ? "" : `, and were made from ${templatePhrase(prompt)}`}.`,
    examples && `Each held ${counted(examples.count, "example")} from the ${examples.split} split.`,
    about?.prompt_source && `Their wording is from ${about.prompt_source.replace(/\.$/, "")}.`,
  ];
};

const jurySentence = ({ jury }: Manifest): string | null =>
  jury?.compares
    ? `Those outputs are the replies of the result ${shortId(jury.compares[0])}. Each was compared with the reply of the result ${shortId(jury.compares[1])}, in both orders, by ${listAll(jury.judges.map(modelPhrase))}, using ${templatePhrase(jury.prompt)}. A judge voted for a reply only if it preferred that reply in both orders.`
    : jury &&
      `Each reply was graded ${jury.yes_no ? "with a yes or a no" : jury.checklist ? "against its instance's checklist" : `from ${jury.scale.join(" to ")} for ${listAll(jury.criteria)}`} by ${listAll(jury.judges.map(modelPhrase))}, using ${templatePhrase(jury.prompt)}; an instance needed ${counted(jury.quorum, "valid verdict")}.`;

/** Participants that were called on the same days share a sentence. */
const dateSentences = ({ manifest, calls = {} }: DatedResult): string[] => {
  const called = participantsOf(manifest).filter(({ model }) => isCalled(model));
  const byPeriod = Arr.groupBy(called, ({ node }) => {
    const period = periodOf(manifest, calls, node.node);
    return period ? periodPhrase(period) : "";
  });
  return Object.entries(byPeriod).map(([when, some]) => {
    const names = listAll(
      some.map((each) => (each.role === "model" ? "the model" : `the ${roleName(each)} ${each.model.name}`)),
    );
    const whose = some.length === called.length ? "calls" : `calls to ${names}`;
    return when ? `The ${whose} were made ${when} (UTC).` : `The dates of the ${whose} are not known.`;
  });
};

const methodsOf = (result: DatedResult): string => {
  const { id, manifest } = result;
  const { benchmark, data, sample, model, main_metric, scores, titer, caveats, status } = manifest;
  const given = Object.entries(manifest.arguments ?? {}).map(([name, value]) => `${name}=${value}`);
  const [main, outcomes] = [scores[main_metric], outcomePhrases([manifest])];
  return [
    `We evaluated ${modelPhrase(model)} on the ${benchmark.name} benchmark with Titer ${titer.version}.`,
    `The configuration was ${benchmark.file} (SHA-256 ${shortId(benchmark.digest)}), and the data ${listAll(data.map(filePhrase))}.`,
    given.length > 0 && `The benchmark's arguments were ${listAll(given)}.`,
    `We used ${samplePhrase(manifest)}${sample.method === "all" ? "" : `, drawn by the ${sample.method} method`}, with ${counted(sample.trials, "trial")} each.`,
    ...promptSentences(manifest),
    ...(manifest.simulated ?? []).map((each) => `The ${each.speaker} was simulated by ${modelPhrase(each)}.`),
    manifest.tools && `The model could call ${listAll(manifest.tools.map(({ speaker }) => `the ${speaker}`))}.`,
    jurySentence(manifest),
    ...dateSentences(result),
    outcomes.length > 0 && `Of the requests, ${listAll(outcomes)}; these were scored like the rest.`,
    main &&
      `The score on ${main_metric} was ${scorePhrase(main)}${main.interval ? `, by ${INTERVAL_NAMES[main.interval]}` : ""}.`,
    status !== "complete" && "The run was incomplete, and missing instances are left out of its scores.",
    ...trueOfSample(caveats, sample),
    `The result's manifest is ${id}.`,
  ]
    .filter(Boolean)
    .join(" ");
};

/** When the model under test was called. Its judges may have been called much later. */
const modelPeriodOf = ({ manifest, calls = {} }: DatedResult): Period | undefined =>
  periodOf(manifest, calls, modelUnderTest(manifest)?.node.node ?? "");

export const citationOf = (result: DatedResult): ResultCitation => {
  const { id, manifest, calls = {}, date } = result;
  const { name, metrics, titer } = manifest;
  const prompts = promptsDigest(manifest);
  const cites = [
    ...sourcesOf(manifest).map(({ role, file, digest }) => ({ role, name: file, digest })),
    ...(prompts ? [{ role: "prompts", name: "as sent", digest: prompts }] : []),
    { role: "metrics", name: metrics.join(", "), digest: digestOfJson(metrics) },
  ];
  const [methods, period] = [methodsOf(result), modelPeriodOf(result)];
  const rows = [["  manifest", id], ...cites.map((cited) => [`  ${cited.role}`, cited.digest, cited.name])];
  const text = [
    `${name}, evaluated with Titer ${titer.version}${period ? ` from calls made on ${[...new Set(period)].join(" to ")}` : ""}`,
    ...rows.map(rowFormatter(rows, ["left", "left", "left"])),
    "",
    "Methods",
    methods,
  ];
  const year = ((period ?? spanOf(Object.values(calls)))?.[1] ?? date)?.slice(0, 4);
  const fields = {
    title: `{${latexText(`Evaluation result ${name}`)}}`,
    howpublished: latexText(`Titer ${titer.version}, manifest ${id}`),
    ...(year && { year: latexText(year) }),
    note: latexText(cites.map((cited) => `${cited.role} ${cited.name}, ${cited.digest}`).join("; ")),
    annote: latexText(methods),
  };
  const bibtex = [
    `@misc{titer-${shortId(id)},`,
    ...Object.entries(fields).map(([key, value]) => `  ${key} = {${value}},`),
    "}",
  ];
  return { manifest: id, name, cites, calls, methods, text: text.join("\n"), bibtex: bibtex.join("\n") };
};
