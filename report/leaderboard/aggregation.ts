// The manifest of a leaderboard, which is called an aggregation to tell it from the manifest of a run. It records the
// results that were used, the prices and layout that were assumed, and the standings.
import * as Schema from "effect/Schema";
import { prettyJson } from "../../base/versioned.ts";
import { digestOf } from "../../cache/digest.ts";
import { byName, Digest, Manifest } from "../../manifests/manifest.ts";

/**
 * A format names the rules as well as the fields. A leaderboard is verified by computing it again under its own format,
 * so the rules of a released format never change.
 */
export const AGGREGATION_FORMAT = 2;
const Format = Schema.Literal(1, AGGREGATION_FORMAT);
export type Format = typeof Format.Type;

const Interval = Schema.Tuple(Schema.Finite, Schema.Finite);
const Statistic = Schema.NullOr(Schema.Struct({ value: Schema.Finite, ci95: Schema.NullOr(Interval) }));

/** A result on the leaderboard, with the facts that the project knows about it and its manifest does not hold. */
const CitedResult = Schema.Struct({
  name: Schema.String,
  manifest: Digest,
  imported: Schema.Boolean,
  /** The inputs that have changed since the result was made. Null if they could not be read. */
  edits: Schema.NullOr(Schema.Array(Schema.String)),
  /** Whether its per-instance values, and its judges' verdicts, were used. */
  values: Schema.Boolean,
  verdicts: Schema.Boolean,
});
export type CitedResult = typeof CitedResult.Type;

/** A table that a HELM schema file asks for. */
const TableLayout = Schema.Struct({
  id: Schema.String,
  title: Schema.String,
  ranked: Schema.Boolean,
  entries: Schema.Array(Schema.Struct({ benchmark: Schema.String, metric: Schema.String, title: Schema.String })),
  notes: Schema.Array(Schema.String),
});
export type TableLayout = typeof TableLayout.Type;

/** What a project says under `leaderboard` in its project file: metrics by benchmark, and display names by model. */
const Choices = Schema.Struct({ metrics: byName(Schema.String), display_names: byName(Schema.String) });
export type Choices = typeof Choices.Type;

/** People's ratings of one result's replies. A rater is only a number here, and there is no text. */
const ResultRatings = Schema.Struct({
  manifest: Digest,
  /** `scores` follows the jury's criteria, with null for one that was not rated. */
  ratings: Schema.Array(
    Schema.Struct({ instance: Schema.String, rater: Schema.Int, scores: Schema.Array(Schema.NullOr(Schema.Finite)) }),
  ),
  /** The instances that were drawn and have an empty reply. Nobody rates those, and they get the lowest score. */
  empty: Schema.Array(Schema.String),
});
export type ResultRatings = typeof ResultRatings.Type;

/** The files are cited by their digests alone, because a file is often named after its rater. */
const CitedRatings = Schema.Struct({ files: Schema.Array(Digest), results: Schema.Array(ResultRatings) });
export type CitedRatings = typeof CitedRatings.Type;

const AggregationInputs = Schema.Struct({
  suite: Schema.String,
  results: Schema.Array(CitedResult),
  /** In dollars per million tokens, by model. */
  prices: byName(Schema.Struct({ input: Schema.Finite, output: Schema.Finite })),
  layout: Schema.NullOr(Schema.Struct({ file: Schema.String, digest: Digest, tables: Schema.Array(TableLayout) })),
  choices: Schema.optionalWith(Choices, { exact: true }),
  ratings: Schema.optionalWith(CitedRatings, { exact: true }),
});
/** Everything that a leaderboard is computed from. Without a format, it is computed under the latest one. */
export type AggregationInputs = typeof AggregationInputs.Type & { readonly format?: Format };

const Standing = Schema.Struct({
  model: Schema.String,
  macro_average: Statistic,
  mean_win_rate: Statistic,
  rank: Schema.NullOr(Schema.Struct({ rank: Schema.Int, range: Interval })),
  covered: Schema.Int,
  partial: Schema.optionalWith(Schema.Literal(true), { exact: true }),
  cost: Schema.NullOr(Schema.Finite),
});

export const Aggregation = Schema.Struct({
  format: Format,
  titer: Manifest.fields.titer,
  ...AggregationInputs.fields,
  tables: Schema.Array(Schema.Struct({ id: Schema.String, title: Schema.String, standings: Schema.Array(Standing) })),
  /** The digest of the whole leaderboard as JSON. */
  output: Digest,
});
export type Aggregation = typeof Aggregation.Type;

export interface AggregationFile {
  readonly id: string;
  readonly bytes: Buffer;
  readonly aggregation: Aggregation;
}

/** The schema fixes the order of the fields, so equal leaderboards have equal ids. */
export const aggregationFile = (aggregation: Aggregation): AggregationFile => {
  const bytes = Buffer.from(prettyJson(Schema.encodeSync(Aggregation)(aggregation)));
  return { id: digestOf(bytes), bytes, aggregation };
};

export const aggregationInputsOf = ({ titer, tables, output, ...inputs }: Aggregation): AggregationInputs => inputs;
