// Finds what differs between two states of a study: the runs that were added, removed or changed, the causes, and the
// scores and ranks that moved.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import type { InputError } from "../base/errors.ts";
import type { Blobs } from "../cache/blobs.ts";
import { causesBetween } from "../manifests/audit/causes.ts";
import { type Diff, diffResults } from "../manifests/audit/diff.ts";
import type { AuditError } from "../manifests/audit/outputs.ts";
import { type Difference, differences, type NamedInputs } from "../manifests/inputs.ts";
import type { Manifest } from "../manifests/manifest.ts";
import type { ManifestFile } from "../manifests/manifest-file.ts";
import type { Aggregation } from "./leaderboard/aggregation.ts";
import type { Leaderboard, Mark, Rank } from "./leaderboard/leaderboard.ts";

export interface StudyName {
  readonly kind: "tag" | "leaderboard" | "bundle" | "suite";
  readonly name: string;
}

/** A suite's results at one moment, with their leaderboard. */
export interface Study extends StudyName {
  readonly files: readonly ManifestFile[];
  readonly aggregation: Aggregation;
  readonly board: Leaderboard;
}

/** A run's result in one of the two studies. */
export interface RunState {
  readonly manifest: string;
  /** The metric that stands for the run on that leaderboard. */
  readonly metric: string;
  readonly score: number | null;
  /** Its rank among the models in its column. */
  readonly rank: Rank | null;
  readonly marks: readonly Mark[];
}

export interface RunChange {
  readonly name: string;
  readonly change: "added" | "removed" | "changed" | "same";
  /** If a model was renamed, its old run is removed and its new one is added. Each then names the other. */
  readonly renamed_from?: string;
  readonly renamed_to?: string;
  readonly first: RunState | null;
  readonly second: RunState | null;
  readonly causes: readonly string[];
  /** Set for a changed run, and for the new run of a renamed model. */
  readonly diff: Diff | null;
}

export interface Place {
  /** The macro-average in a table of models, and the metric's own score in a table of variants. */
  readonly score: number | null;
  readonly rank: Rank | null;
}

/** A row of a table whose score, rank or range of ranks moved. */
export interface StandingChange {
  readonly table: string;
  /** A model, a variant, or a variant with a model. A renamed model has its later name. */
  readonly name: string;
  readonly first: Place | null;
  readonly second: Place | null;
}

export interface StudyDiff {
  readonly first: StudyName & { readonly suite: string };
  readonly second: StudyDiff["first"];
  readonly runs: readonly RunChange[];
  /** The leaderboard's own settings that differ, such as prices and chosen metrics. */
  readonly settings: readonly Difference[];
  readonly standings: readonly StandingChange[];
}

/** What a run asks and whom, apart from the name that the project gives the model. */
const identityOf = ({ benchmark, arguments: given, split, sample, model }: Manifest): unknown => [
  [benchmark.name, given, split, sample.method, sample.trials],
  [model.api, model.endpoint, model.parameters],
];

type Rename = readonly [from: ManifestFile, to: ManifestFile];

const renamesAmong = (removed: readonly ManifestFile[], added: readonly ManifestFile[]): Rename[] => {
  const alike = removed.flatMap((from) =>
    added
      .filter(({ manifest }) => manifest.model.name !== from.manifest.model.name)
      .filter(({ manifest }) => isDeepStrictEqual(identityOf(manifest), identityOf(from.manifest)))
      .map((to): Rename => [from, to]),
  );
  // A run that could be paired in two ways is not paired at all.
  return alike.filter(([from, to]) => alike.filter((other) => other[0] === from || other[1] === to).length === 1);
};

const stateIn = ({ board }: Study, file: ManifestFile | undefined): RunState | null => {
  if (file === undefined) return null;
  const cell = board.cells.find(({ manifest }) => manifest === file.id);
  const metric = board.columns.find(({ id }) => id === cell?.column)?.metric ?? file.manifest.main_metric;
  const score = file.manifest.scores[metric]?.mean ?? null;
  return { manifest: file.id, metric, score, rank: cell?.rank ?? null, marks: cell?.marks ?? [] };
};

const settingsOf = ({ format, prices, layout, choices, ratings }: Aggregation): NamedInputs =>
  Object.fromEntries([
    ["rules of the leaderboard", `format ${format}`],
    ...(layout ? [["layout", `${layout.file} ${layout.digest}`]] : []),
    ...Object.entries(prices).map(([model, { input, output }]) => [`price of ${model}`, `${input} in, ${output} out`]),
    ...Object.entries(choices?.metrics ?? {}).map(([benchmark, metric]) => [`metric of ${benchmark}`, metric]),
    ...Object.entries(choices?.display_names ?? {}).map(([model, name]) => [`display name of ${model}`, name]),
    ...(ratings ? [["files of ratings", ratings.files.join(", ")]] : []),
  ]);

interface Row extends Place {
  readonly table: string;
  readonly name: string;
}

/** Every row of every table, by a key that is the same in both studies. */
const rowsOf = ({ aggregation, board }: Study, nameOf: (model: string) => string): Map<string, Row> => {
  const rows = [
    // These standings are the ones that the leaderboard's manifest states, and so the ones that were published.
    ...aggregation.tables.flatMap(({ title, standings }) =>
      standings.map(({ model, macro_average, rank }) => ({
        table: title,
        name: nameOf(model),
        score: macro_average?.value ?? null,
        rank,
      })),
    ),
    ...(board.variant_tables ?? []).flatMap(({ title, variants, pairs }) =>
      [...variants, ...pairs].map(({ variant, model, score, rank }) => ({
        table: `${title}: ${model === null ? "variants" : "pairs"}`,
        name: model === null ? variant : `${variant}, ${nameOf(model)}`,
        score: score.value,
        rank,
      })),
    ),
  ];
  return new Map(rows.map((row) => [JSON.stringify([row.table, row.name]), row]));
};

const standingChanges = (first: Study, second: Study, renames: readonly Rename[]): StandingChange[] => {
  const remaining = new Set(second.files.map(({ manifest }) => manifest.model.name));
  const laterName = (model: string): string =>
    (remaining.has(model) ? undefined : renames.find(([from]) => from.manifest.model.name === model))?.[1].manifest
      .model.name ?? model;
  const [before, after] = [rowsOf(first, laterName), rowsOf(second, (model) => model)];
  const placeOf = (row: Row | undefined): Place | null => (row ? { score: row.score, rank: row.rank } : null);
  return [...new Map([...after, ...before])]
    .map(([key, { table, name }]) => ({
      table,
      name,
      first: placeOf(before.get(key)),
      second: placeOf(after.get(key)),
    }))
    .filter((change) => !isDeepStrictEqual(change.first, change.second));
};

const changeOf = (before: ManifestFile | undefined, after: ManifestFile | undefined): RunChange["change"] => {
  if (before === undefined) return "added";
  if (after === undefined) return "removed";
  return before.id === after.id ? "same" : "changed";
};

export const diffStudies = (first: Study, second: Study): Effect.Effect<StudyDiff, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    const byName = ({ files }: Study): Map<string, ManifestFile> =>
      new Map(files.map((file) => [file.manifest.name, file]));
    const [earlier, later] = [byName(first), byName(second)];
    const renames = renamesAmong(
      first.files.filter(({ manifest }) => !later.has(manifest.name)),
      second.files.filter(({ manifest }) => !earlier.has(manifest.name)),
    );
    const runs = yield* Effect.forEach([...new Set([...earlier.keys(), ...later.keys()])].sort(), (name) =>
      Effect.gen(function* () {
        const [before, after] = [earlier.get(name), later.get(name)];
        const renamedFrom = renames.find(([, to]) => to === after)?.[0];
        const renamedTo = renames.find(([from]) => from === before)?.[1];
        const origin = before ?? renamedFrom;
        const differs = origin !== undefined && after !== undefined && origin.id !== after.id;
        return {
          name,
          change: changeOf(before, after),
          ...(renamedFrom && { renamed_from: renamedFrom.manifest.name }),
          ...(renamedTo && { renamed_to: renamedTo.manifest.name }),
          first: stateIn(first, before),
          second: stateIn(second, after),
          causes: differs ? causesBetween(origin.manifest, after.manifest) : [],
          diff: differs ? yield* diffResults(origin, after) : null,
        };
      }),
    );
    const nameOf = ({ kind, name, board }: Study): StudyDiff["first"] => ({ kind, name, suite: board.suite });
    return {
      first: nameOf(first),
      second: nameOf(second),
      runs,
      settings: differences(settingsOf(first.aggregation), settingsOf(second.aggregation)),
      standings: standingChanges(first, second, renames),
    };
  });
