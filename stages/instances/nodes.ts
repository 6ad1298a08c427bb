// The instances stage's nodes: the rows, the sample of them that is scored, the few-shot examples and the media.
// Every fault in the user's data shows here, before any call.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { isPrivate } from "../../base/access.ts";
import { InputError, inputError } from "../../base/errors.ts";
import { HELM_ID } from "../../base/formats/columns.ts";
import type { Warnings } from "../../base/warnings.ts";
import { withoutQuotes } from "../../base/withheld.ts";
import { quoted } from "../../base/wording.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import { type Built, build, byLabel, type Engine } from "../../pipeline/engine.ts";
import type { Settings } from "../../pipeline/stage.ts";
import { inData } from "../data-errors.ts";
import { checkExamples, checkFit, type Fit } from "../fit.ts";
import type { Downloaded, Instance, Media } from "../records.ts";
import { type Benchmark, downloadsFor, idFieldsOf, type Selection, type SourceUse, sourcesFor } from "../run-spec.ts";
import { examplesStage } from "./examples.ts";
import { type MediaFacts, media as mediaStage } from "./media.ts";
import type { RowFacts, SplitConfig } from "./read-split.ts";
import { rowsStage } from "./rows.ts";
import { sample, sampleSize } from "./sample.ts";

export interface InstanceNodes {
  readonly rows: Built<Records<Instance>, RowFacts>;
  readonly fit: Fit;
  /** This is `rows` itself, unless the run asks for fewer. */
  readonly instances: Built<Records<Instance>>;
  readonly count: number;
  /** The sample size that was asked for, if part of it went to the rows of another split. */
  readonly sharedCap: number | undefined;
  readonly examples: Built<Records<Instance>, RowFacts> | undefined;
  readonly media: Built<Records<Media>, MediaFacts> | undefined;
}

type Building<A> = Effect.Effect<A, InputError | ReadError, Engine | Warnings>;

const splitSettings = (benchmark: Benchmark, use: SourceUse, split: string | null): Settings<SplitConfig> => ({
  ...benchmark.reading,
  ...benchmark.mapping,
  parts: sourcesFor(benchmark, use).map(({ part }) => part),
  split,
  idFields: [],
  loader: benchmark.loader?.code ?? null,
  builtInLoader: benchmark.builtInLoader,
});

/** What the reader inferred is printed as a warning, and may quote the name of a key or a sheet. */
const withSafeFindings =
  ({ access }: Benchmark) =>
  (node: InstanceNodes["rows"]): InstanceNodes["rows"] => {
    if (!isPrivate(access)) return node;
    const inferred = Rec.map(node.facts.inferred, (findings) => findings.map(withoutQuotes));
    return { ...node, facts: { ...node.facts, inferred } };
  };

const sampleNode = (
  { benchmark, maxInstances, sample: method }: Selection,
  rows: InstanceNodes["rows"],
): Building<Pick<InstanceNodes, "instances" | "count" | "sharedCap">> =>
  Effect.gen(function* () {
    const { rows: total, sharingCap, answerColumns } = rows.facts;
    if (sharingCap === 0)
      return yield* inputError(
        benchmark.placeOf("shares_cap_with"),
        `no row is in the split ${quoted(benchmark.mapping.sharesCapWith ?? "")}.`,
        "Name one that the data has.",
      );
    // HELM draws one sample from two splits together, so the other split's rows take part of it.
    const order = benchmark.scenario?.splitOrder ?? null;
    const inOrder = order?.reduce((sum, length) => sum + Math.max(0, -length), 0);
    const others = method === "helm" ? (sharingCap ?? inOrder ?? 0) : 0;
    const count = sampleSize(total, others, maxInstances, order);
    if (count === 0)
      return yield* inputError(
        benchmark.placeOf("shares_cap_with"),
        `the whole cap of ${maxInstances} goes to rows of another split, which are not scored.`,
        "Raise it.",
      );
    if (count === total) return { instances: rows, count, sharedCap: undefined };
    // A row that is inserted in a scenario changes the ids after it, which must not change a stable sample.
    const ignored = benchmark.scenario ? [...answerColumns, HELM_ID] : answerColumns;
    const config = { method, size: count, others, order, answerColumns: ignored };
    const instances = yield* build(sample, { label: "sample", config, inputs: { rows } });
    return { instances, count, sharedCap: others > 0 ? maxInstances : undefined };
  });

const examplesNode = (benchmark: Benchmark, data: readonly Downloaded[]): Building<InstanceNodes["examples"]> => {
  if (!benchmark.fewShot) return Effect.succeed(undefined);
  const { split, count, seed, method = null } = benchmark.fewShot;
  return build(examplesStage, {
    label: "examples",
    config: { ...splitSettings(benchmark, "examples", split), count, seed, method },
    inputs: byLabel(downloadsFor(benchmark, data, "examples")),
  }).pipe(
    Effect.mapError(inData(benchmark)),
    Effect.map(withSafeFindings(benchmark)),
    Effect.tap(({ facts }) => checkExamples(benchmark, facts)),
  );
};

/** How many rows HELM numbers before the scored ones. */
export const rowsCountedFirst = (benchmark: Benchmark, data: readonly Downloaded[]): Building<number> =>
  Effect.reduce(new Set(sourcesFor(benchmark, "numbering").map(({ part }) => part.split)), 0, (count, split) =>
    build(rowsStage, {
      label: `rows of ${split}`,
      config: { ...splitSettings(benchmark, "numbering", split), sharesCapWith: null },
      inputs: byLabel(downloadsFor(benchmark, data, "numbering")),
    }).pipe(Effect.mapBoth({ onFailure: inData(benchmark), onSuccess: ({ facts }) => count + facts.rows })),
  );

export const mediaNode = (
  benchmark: Benchmark,
  data: readonly Downloaded[],
  { instances, fit }: Pick<InstanceNodes, "instances" | "fit">,
): Building<InstanceNodes["media"]> =>
  fit.media.length === 0
    ? Effect.succeed(undefined)
    : build(mediaStage, {
        label: "media",
        config: {
          columns: fit.media,
          files: benchmark.sources.find(({ uses }) => uses[0] === "media")?.part.files ?? null,
        },
        inputs: { ...byLabel(downloadsFor(benchmark, data, "media")), instances },
      }).pipe(
        Effect.mapError((error) =>
          error instanceof InputError ? inputError(benchmark.placeOf("media"), error.problem, error.fix) : error,
        ),
      );

export const instanceNodes = (selection: Selection, data: readonly Downloaded[]): Building<InstanceNodes> =>
  Effect.gen(function* () {
    const { benchmark } = selection;
    const rows = yield* build(rowsStage, {
      label: "rows",
      config: { ...splitSettings(benchmark, "rows", benchmark.split), idFields: idFieldsOf(selection) },
      inputs: byLabel(downloadsFor(benchmark, data, "rows")),
    }).pipe(Effect.mapError(inData(benchmark)), Effect.map(withSafeFindings(benchmark)));
    const fit = yield* checkFit(selection, { data, rows });
    const sampled = yield* sampleNode(selection, rows);
    const examples = yield* examplesNode(benchmark, data);
    const media = yield* mediaNode(benchmark, data, { ...sampled, fit });
    return { rows, fit, ...sampled, examples, media };
  });
