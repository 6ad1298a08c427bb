// The top of the DAG: the stages that cost nothing. Every fault in the user's files shows here, before any call.
import * as Effect from "effect/Effect";
import { InputError, inputError } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import { quoted } from "../base/wording.ts";
import type { Blob } from "../cache/blobs.ts";
import type { ReadError, Records } from "../cache/records.ts";
import { type Built, build, type Engine, mendingDamage } from "../pipeline/engine.ts";
import { adapt } from "./adapt/adapt.ts";
import { checkAttachedFiles } from "./attaching.ts";
import { inData } from "./data-faults.ts";
import { type DownloadFacts, download } from "./download/download.ts";
import { Sources } from "./download/source.ts";
import { checkExamples, checkFit, type Fit } from "./fit.ts";
import { examplesStage } from "./instances/examples.ts";
import { media as gatherMedia, type MediaFacts } from "./instances/media.ts";
import type { RowFacts, SplitConfig } from "./instances/read-split.ts";
import { rowsStage } from "./instances/rows.ts";
import { sample, sampleSize } from "./instances/sample.ts";
import type { Instance, Media, Prompt } from "./records.ts";
import { type Benchmark, type Selection, type SourceUse, sourcesFor } from "./run-spec.ts";

export interface Prepared {
  /** One for each of the benchmark's sources. */
  readonly data: readonly Built<Blob, DownloadFacts>[];
  readonly rows: Built<Records<Instance>, RowFacts>;
  readonly fit: Fit;
  /** `rows` itself, unless a cap cuts the sample. */
  readonly instances: Built<Records<Instance>>;
  readonly count: number;
  /** The cap, if part of it went to the rows of another split. */
  readonly sharedCap: number | undefined;
  readonly examples: Built<Records<Instance>, RowFacts> | undefined;
  readonly media: Built<Records<Media>, MediaFacts> | undefined;
  readonly prompts: Built<Records<Prompt>>;
}

export type GraphError = InputError | ReadError;
export type GraphServices = Engine | Sources | Notes;

export const byLabel = <Node extends Built>(nodes: readonly Node[]): Record<string, Node> =>
  Object.fromEntries(nodes.map((node) => [node.label, node]));

const splitConfig = (benchmark: Benchmark, use: SourceUse, split: string | null): SplitConfig => ({
  ...benchmark.reading,
  ...benchmark.mapping,
  parts: sourcesFor(benchmark, use).map(({ part }) => part),
  split,
  loader: benchmark.loader?.key ?? null,
  builtInLoader: benchmark.builtInLoader,
});

/** The rows of another split that a cap is spent on too. */
const rowsSharingCap = (
  { benchmark, sample: method }: Selection,
  { sharingCap }: RowFacts,
): Effect.Effect<number, InputError> =>
  sharingCap === 0
    ? inputError(
        benchmark.placeOf("shares_cap_with"),
        `no row is in the split ${quoted(benchmark.mapping.sharesCapWith ?? "")}.`,
        "Name one that the data has.",
      )
    : Effect.succeed(method === "helm" ? (sharingCap ?? 0) : 0);

export const prepare = (selection: Selection): Effect.Effect<Prepared, GraphError, GraphServices> =>
  Effect.gen(function* () {
    const { benchmark, maxInstances } = selection;
    const { loader, fewShot, template } = benchmark;
    const { obtain } = yield* Sources;

    const data = yield* Effect.forEach(benchmark.sources, (source) =>
      Effect.flatMap(obtain(source), ({ blob, commit = null }) =>
        build(download, {
          label: source.part.label,
          config: { snapshot: blob, commit },
          names: { snapshot: source.cited, commit: null },
          inputs: {},
        }),
      ),
    );
    const dataFor = (use: SourceUse): Record<string, Built> =>
      byLabel(data.filter((_, index) => benchmark.sources[index]?.uses.includes(use)));

    const names = {
      builtInLoader: "a loader's option",
      parts: "the choice of files",
      loader: `the loader ${loader?.name ?? "plug-in"}`,
    };
    const rows = yield* build(rowsStage(loader), {
      label: "rows",
      config: splitConfig(benchmark, "rows", benchmark.split),
      names,
      inputs: dataFor("rows"),
    }).pipe(Effect.mapError(inData(benchmark)));
    const fit = yield* checkFit(selection, rows.facts);
    yield* checkAttachedFiles(benchmark, { data, rows });

    const others = yield* rowsSharingCap(selection, rows.facts);
    const count = sampleSize(rows.facts.rows, others, maxInstances);
    if (count === 0)
      return yield* inputError(
        benchmark.placeOf("shares_cap_with"),
        `the whole cap of ${maxInstances} goes to rows of another split, which are not scored.`,
        "Raise it.",
      );
    const sharedCap = others > 0 && count < rows.facts.rows ? maxInstances : undefined;
    const instances =
      count === rows.facts.rows
        ? rows
        : yield* build(sample, {
            label: "sample",
            config: { method: selection.sample, size: count, others, answerColumns: rows.facts.answerColumns },
            names: { answerColumns: null, others: "the split that shares the cap" },
            inputs: { rows },
          });

    const examples = fewShot
      ? yield* build(examplesStage(loader), {
          label: "examples",
          config: {
            ...splitConfig(benchmark, "examples", fewShot.split),
            count: fewShot.count,
            seed: fewShot.seed,
            method: fewShot.method ?? null,
          },
          names,
          inputs: dataFor("examples"),
        }).pipe(
          Effect.mapError(inData(benchmark)),
          Effect.tap(({ facts }) => checkExamples(benchmark, facts)),
        )
      : undefined;

    const media =
      fit.media.length > 0
        ? yield* build(gatherMedia, {
            label: "media",
            config: {
              columns: fit.media,
              files: benchmark.sources.find(({ uses }) => uses[0] === "media")?.part.files ?? null,
            },
            inputs: { ...dataFor("media"), instances },
          }).pipe(
            Effect.mapError((error) =>
              error instanceof InputError ? inputError(benchmark.placeOf("media"), error.problem, error.fix) : error,
            ),
          )
        : undefined;

    const prompts = yield* build(adapt, {
      label: "prompts",
      config: {
        template: template.text,
        before: benchmark.before.length > 0 ? benchmark.before.map(({ role, content }) => ({ role, content })) : null,
        instructions: benchmark.instructions,
        cue: benchmark.cue,
        frame: benchmark.frame,
        exampleEnding: benchmark.exampleEnding,
        isConversation: benchmark.isConversation,
        checklist: benchmark.jury?.checklist?.field ?? null,
        listsOptions: fit.listsOptions,
        labels: benchmark.mapping.task === "classification" ? benchmark.mapping.labels : null,
      },
      names: {
        template: template.cited,
        before: "the system prompt or a turn",
        instructions: "the text under instructions",
        cue: "the answer cue",
        listsOptions: "the place of the options",
        exampleEnding: "the examples' ending",
        isConversation: "conversation",
      },
      inputs: { instances, ...(examples && { examples }) },
    }).pipe(Effect.mapError(inData(benchmark)));
    return { data, rows, fit, instances, count, sharedCap, examples, media, prompts };
  }).pipe(mendingDamage);
