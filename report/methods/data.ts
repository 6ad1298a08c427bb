// The methods' sections on the study as a whole, on its data, and on where a reader can get them.

import { isPrivate } from "../../base/access.ts";
import { shortId } from "../../cache/digest.ts";
import { trueOfSample } from "../../manifests/caveats.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { FROM_PYTHON } from "../../stages/run-spec.ts";
import { originsOf, type SourceOrigin } from "../bundle/licences.ts";
import { isBaseline } from "../leaderboard/columns.ts";
import { type Block, citing, type Section, type Sentence } from "./document.ts";
import { listAll, samplePhrase } from "./phrases.ts";
import { workOf } from "./references.ts";
import {
  benchmarksPhrase,
  byBenchmark,
  byColumn,
  groupedBy,
  type Run,
  type Runs,
  scopeOf,
  spelled,
  statements,
} from "./runs.ts";
import { titerWork } from "./works.ts";

const listOrParagraph = (items: readonly Sentence[][]): Block =>
  items.length > 1 ? { list: items } : { paragraph: items.flat() };

const named = (names: readonly string[], noun: string): string | undefined => {
  const distinct = new Set(names);
  return distinct.size > 0 ? `${spelled(distinct.size, noun)} (${listAll(distinct)})` : undefined;
};

const absenceSentences = (runs: readonly Run[]): string[] =>
  groupedBy(
    groupedBy(runs, ({ model }) => model),
    ([, own]) =>
      benchmarksPhrase(
        runs.filter(({ column }) => !own.some((run) => run.column === column)),
        runs,
      ) || [],
  ).map(([where, models]) => `The study has no result for ${listAll(models.map(([model]) => model))} on ${where}.`);

export const designSection = (runs: readonly Run[]): Section => {
  const namesOf = (baselines: boolean): string[] =>
    runs.filter(({ manifest }) => isBaseline(manifest.model) === baselines).map(({ model }) => model);
  const evaluated = [named(namesOf(false), "model"), named(namesOf(true), "baseline")].filter(Boolean).join(" and ");
  const versions = listAll(runs.map(({ manifest }) => manifest.titer.version));
  const paragraph = [
    `We evaluated ${evaluated} on ${spelled(byBenchmark(runs).length, "benchmark")}.`,
    ...absenceSentences(runs),
    citing`The evaluation was run with Titer ${versions}${titerWork(versions)}, which records the data, prompts and replies behind each score, so that the score can be derived again without calling a model.`,
  ];
  return { title: "Study design", blocks: [{ paragraph }] };
};

const sampleSentence = (own: Runs): string => {
  const samples = groupedBy(own, ({ manifest }) => samplePhrase(manifest));
  return `We used ${samples.map(([sample, some]) => sample + scopeOf(some, own, "for")).join("; ")}.`;
};

const TASKS: Readonly<Partial<Record<string, string>>> = {
  multiple_choice: "Multiple-choice questions.",
  short_answer: "Questions with a short answer.",
  classification: "A classification task.",
  open_ended: "A task with an open-ended reply.",
  extraction: "An extraction task.",
};

const benchmarkItem = (own: Runs, description: string | undefined): Sentence[] => {
  const [{ manifest, benchmark }] = own;
  const task = TASKS[manifest.task ?? ""];
  return [
    citing`${benchmark}${workOf(manifest)}.`,
    description?.trim().replace(/(?<![.?!])$/, ".") ?? task,
    sampleSentence(own),
    ...statements(own, ({ media }) => media && `the inputs included files of type ${listAll(media.types)}`),
  ];
};

const SAMPLING: Readonly<Record<Manifest["sample"]["method"], string | undefined>> = {
  all: undefined,
  helm: "the sample was drawn at random without replacement, with the fixed seed that HELM uses",
  stable: "the sample was drawn by sorting the instances by a hash of their content, without their answers",
};

/** `descriptions` are by the benchmark's name. They count as text, so a benchmark whose text is withheld has none. */
export const benchmarksSection = (runs: readonly Run[], descriptions: ReadonlyMap<string, string>): Section => {
  const items = byBenchmark(runs).map((own) => benchmarkItem(own, descriptions.get(own[0].column.benchmark)));
  const paragraph = [
    ...statements(runs, ({ sample }) => SAMPLING[sample.method]),
    byColumn(runs).some(({ length }) => length > 1) &&
      "Models that are compared with each other were given the same instances.",
    ...statements(runs, ({ about }) => {
      const risk = about?.contamination_risk ?? "unknown";
      return risk !== "unknown" && `the risk that the data were part of the models' training is recorded as ${risk}`;
    }),
  ];
  return {
    title: "Benchmarks and samples",
    blocks: [listOrParagraph(items), { paragraph }],
  };
};

/** A caveat may end with advice for whoever runs Titer, which has no place in a paper. */
const ADVICE =
  /(?<=\.) (Raise "|If it reasons first|Say which one|With a larger window|Check whether|See \w|Read \w|For those, run|variant=corrected).*/s;

export const caveatsSection = (runs: readonly Run[]): Section => {
  const caveatsOf = ({ manifest }: Run): string[] =>
    trueOfSample(manifest.caveats, manifest.sample).map((caveat) => caveat.replace(ADVICE, ""));
  const list = groupedBy(groupedBy(runs, caveatsOf), ([, some]) => scopeOf(some, runs)).map(([scope, caveats]) => [
    scope && `${scope.replace(/^ on /, "").replace(/^ for/, "For")}:`,
    ...caveats.map(([caveat]) => caveat),
  ]);
  return { title: "Caveats", blocks: [{ list }] };
};

const localPhrase = (file: string): string =>
  file.startsWith(FROM_PYTHON)
    ? `the HELM run spec ${file.slice(FROM_PYTHON.length)}, in Python`
    : `the local file ${file}`;

const originPhrase = ({ url, file, digest }: SourceOrigin): string =>
  `${url ?? localPhrase(file)} (SHA-256 ${shortId(digest)})`;

const sourceSentence = (own: Runs): string => {
  const [{ benchmark, manifest }] = own;
  const origins = own.flatMap((run) => originsOf(run.manifest)).filter(({ role }) => role === "data");
  const { access } = manifest.benchmark;
  const sources = groupedBy(origins, ({ licence }) =>
    licence ? `under the licence ${licence.replace(/\.$/, "")}` : "for which no licence is recorded",
  );
  const terms =
    access === "gated"
      ? " Access to them requires an agreement with their owners."
      : isPrivate(access)
        ? " They are private."
        : "";
  return `The data for ${benchmark} came from ${sources.map(([licence, some]) => `${listAll(some.map(originPhrase))}, ${licence}`).join("; and from ")}.${terms}`;
};

export const availabilitySection = (runs: readonly Run[]): Section => {
  const shown = runs.filter(({ text }) => text);
  const cited = runs.filter(({ leftOut }) => leftOut?.length);
  const withheld = runs.filter((run) => !run.text && !cited.includes(run));
  const forRuns = (some: readonly Run[]): string => scopeOf(some, runs, "for");
  const leftOut = runs.flatMap(({ manifest, leftOut = [] }) =>
    originsOf(manifest).filter(({ digest }) => leftOut.includes(digest)),
  );
  const bundle = [
    "The study's Titer bundle holds the settings of every run, the score of every instance and the SHA-256 digest of every input.",
    shown.length > 0 &&
      `It also holds the data, prompts and replies${forRuns(shown)}, from which Titer derives the scores again.`,
    cited.length > 0 &&
      `It holds the replies${forRuns(cited)}, but no copy of ${listAll(leftOut.map(({ url, file }) => url ?? file))}, which a reader can download to check those scores in full.`,
    withheld.length > 0 &&
      `The data, prompts and replies${forRuns(withheld)} are withheld, so those scores can be checked only against the scores of the instances.`,
  ];
  return {
    title: "Data availability",
    blocks: [listOrParagraph(byBenchmark(runs).map((own) => [sourceSentence(own)])), { paragraph: bundle }],
  };
};
