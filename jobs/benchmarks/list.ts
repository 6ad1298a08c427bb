// The work of `titer list`: the benchmarks, metrics and models that a project can use.
import * as Effect from "effect/Effect";
import type { Access } from "../../base/access.ts";
import { inputError } from "../../base/errors.ts";
import { didYouMean, quoted, suggestion } from "../../base/wording.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { CATEGORIES, type CatalogEntry } from "../../benchmarks/catalog/entry.ts";
import { peekDefinition } from "../../benchmarks/definition.ts";
import { catalogLocation } from "../../benchmarks/from-catalog.ts";
import { metricEntriesOf } from "../../benchmarks/metric-entries.ts";
import type { BenchmarkFile } from "../../benchmarks/schema/benchmark-file.ts";
import { runsInProcess } from "../../models/transport.ts";
import { ownBenchmarks } from "../../project/benchmarks.ts";
import type { Project } from "../../project/project.ts";
import { PREFIXES } from "../../project/providers.ts";
import { METRICS } from "../../stages/metric/listing.ts";
import type { Job } from "../in-project.ts";

export interface ListedBenchmark {
  readonly name: string;
  readonly display_name: string | null;
  readonly description: string | null;
  readonly category: string | null;
  readonly access: Access | null;
  readonly main_metric: string | null;
  readonly split: string | null;
  readonly taxonomy: Readonly<Record<string, string | undefined>>;
  readonly citation: string | null;
  readonly caveats: readonly string[];
  /** The id of HELM's run group. It is set only for a benchmark of the catalog. */
  readonly group: string | null;
  /** It is set only for one of the project's own benchmarks. */
  readonly file: string | null;
  /** The values that each argument takes. The list is empty if it takes any. */
  readonly arguments: Readonly<Record<string, readonly string[]>>;
  /** What the argument `data_path` must be, if the user brings the data. */
  readonly data_path: string | null;
}

export interface Listing {
  readonly benchmarks?: readonly ListedBenchmark[];
  readonly metrics?: typeof METRICS;
  readonly models?: readonly { readonly name: string; readonly api: string; readonly allow_private: boolean }[];
  /** The providers whose models need no entry in the project file. */
  readonly prefixes?: readonly string[];
}

export interface ListFlags {
  readonly category?: string | undefined;
  readonly access?: Access | undefined;
}

const listedOf = (value: BenchmarkFile): Omit<ListedBenchmark, "group" | "file" | "arguments" | "data_path"> => {
  const [main] = metricEntriesOf(value) ?? [];
  return {
    name: value.name,
    display_name: value.display_name ?? null,
    description: value.description ?? null,
    category: value.category ?? null,
    access: value.access ?? null,
    main_metric: main?.reported_as ?? main?.name ?? null,
    split: value.split ?? null,
    taxonomy: value.taxonomy ?? {},
    citation: value.citation ?? null,
    caveats: value.caveats ?? [],
  };
};

const valuesOf = (
  declared: Readonly<Record<string, { readonly values?: readonly string[] | undefined }>> = {},
): ListedBenchmark["arguments"] =>
  Object.fromEntries(Object.entries(declared).map(([name, { values }]) => [name, values ?? []]));

const fromCatalog = (entry: CatalogEntry): Effect.Effect<ListedBenchmark[]> =>
  Effect.map(peekDefinition(catalogLocation(entry)), (value) => {
    const { group, dataPath } = entry;
    const data_path = dataPath ? `${dataPath.mustBe}. ${dataPath.access}` : null;
    return value ? [{ ...listedOf(value), group, file: null, arguments: valuesOf(entry.arguments), data_path }] : [];
  });

const CATEGORY_ORDER: readonly (string | null)[] = [...Object.values(CATEGORIES), null];

const byCategoryAndName = (a: ListedBenchmark, b: ListedBenchmark): number =>
  CATEGORY_ORDER.indexOf(a.category) - CATEGORY_ORDER.indexOf(b.category) || (a.name < b.name ? -1 : 1);

const lettersAndDigits = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]+/g, "");

/** A category can be given by HELM's id for it, or by any part of its name. */
const isOfCategory = ({ category }: ListedBenchmark, typed: string): boolean =>
  category !== null &&
  (lettersAndDigits(category).includes(lettersAndDigits(typed)) ||
    Object.entries(CATEGORIES).some(([id, name]) => id === typed && name === category));

const benchmarksIn = (project: Project, { category, access }: ListFlags): Job<ListedBenchmark[]> =>
  Effect.gen(function* () {
    const own = (yield* ownBenchmarks(project))
      .filter(({ file }) => !("entry" in file))
      .map((value) => ({
        ...listedOf(value),
        group: null,
        file: value.file.shown,
        arguments: valuesOf(value.arguments),
        data_path: null,
      }));
    const builtIn = (yield* Effect.forEach(CATALOG, fromCatalog)).flat().sort(byCategoryAndName);
    const all = [...builtIn.filter(({ name }) => !own.some((each) => each.name === name)), ...own];
    if (category !== undefined && !all.some((each) => isOfCategory(each, category)))
      return yield* inputError(
        { file: "--category" },
        `no benchmark is in ${quoted(category)}.`,
        suggestion(category, Object.keys(CATEGORIES)),
      );
    return all.filter(
      (each) =>
        (category === undefined || isOfCategory(each, category)) && (access === undefined || each.access === access),
    );
  });

/**
 * `what` is "benchmarks", "metrics", "models" or one benchmark's name. Without it everything is listed, unless a flag
 * filters the benchmarks, in which case only they are.
 */
export const list = (project: Project, what: string | undefined, flags: ListFlags): Job<Listing> =>
  Effect.gen(function* () {
    const models = [...project.models.values()].map((model) => ({
      name: model.name,
      api: model.api,
      allow_private: model.allowPrivate || runsInProcess(model),
    }));
    if (what === "metrics") return { metrics: METRICS };
    if (what === "models") return { models, prefixes: PREFIXES };
    const benchmarks = yield* benchmarksIn(project, flags);
    if (what === undefined && (flags.category ?? flags.access) === undefined)
      return { benchmarks, metrics: METRICS, models, prefixes: PREFIXES };
    if (what === undefined || what === "benchmarks") return { benchmarks };
    const named = benchmarks.filter(({ name, group }) => name === what || group === what);
    return named.length > 0
      ? { benchmarks: named }
      : yield* inputError(
          {},
          `there is no benchmark ${quoted(what)}.`,
          didYouMean(what, ["benchmarks", "metrics", "models", ...benchmarks.map(({ name }) => name)]) ??
            '"titer list" names them.',
        );
  });
