// Sorts results into columns. Two share one only if they were asked the same things, and scored in the same way.
import * as Arr from "effect/Array";
import { sortedEntries } from "../../base/json.ts";
import { listed } from "../../base/wording.ts";
import { CATEGORIES } from "../../benchmarks/catalog/entry.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import { nodesOf, type OutputKind } from "../../manifests/cited.ts";
import type { CitedModel, Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import type { Cited } from "./aggregation.ts";
import type { Column } from "./board.ts";
import { rescalingOf, scaleOf } from "./scale.ts";

export interface Result extends ManifestFile {
  readonly cited: Cited;
}

export interface Group {
  readonly column: Column;
  /** The benchmark with its arguments. Columns that have the same one are rival versions of it. */
  readonly variant: string;
  readonly results: Arr.NonEmptyReadonlyArray<Result>;
}

const UNCATEGORISED = "Other benchmarks";

export const isBaseline = ({ api, name }: CitedModel): boolean => api === "built-in" && name.startsWith("baseline/");

/** Complete, and not a baseline's. */
export const contends = ({ manifest }: Result): boolean =>
  manifest.status === "complete" && !isBaseline(manifest.model);

/** HELM's files give each run's judges a name and nothing else. */
const judgeOf = ({ name, api, endpoint, parameters, headers }: CitedModel): string =>
  JSON.stringify(isFromHelm(endpoint) ? name : [api, endpoint, sortedEntries(parameters), headers]);

const digestsOf = (files: readonly { readonly digest: string }[] = []): string[] => files.map(({ digest }) => digest);

const LAST_RESORT = "definition";

/** What must be equal within a column, by the name that a reader is given for it. */
const facetsOf = (manifest: Manifest): Record<string, unknown> => {
  const { benchmark, data, sample, jury, moderator, main_metric, model } = manifest;
  const outputs = (kind: OutputKind): string[] => digestsOf(nodesOf(manifest, kind).map(({ output }) => output));
  // An import from HELM has files of its own, and a jury's rows there quote the model's replies.
  const isImport = isFromHelm(model.endpoint);
  return {
    data: isImport ? [jury ? null : outputs("instances")] : [digestsOf(data), manifest.split],
    sample: [sample.method, sample.instances, sample.cap],
    prompt: isImport ? outputs("prompts") : [manifest.prompt.digest, manifest.examples],
    jury: jury && [jury.prompt.digest, jury.criteria, jury.scale, jury.quorum, jury.judges.map(judgeOf).sort()],
    metric: [
      main_metric,
      scaleOf(manifest, main_metric),
      main_metric.includes("toxic") && moderator && judgeOf(moderator),
    ],
    "plug-ins":
      manifest.plugins
        ?.flatMap(({ kind, name, files }) => (kind !== "metric" || main_metric.endsWith(name) ? digestsOf(files) : []))
        .join() ?? "",
    [LAST_RESORT]: isImport ? null : [benchmark.digest, outputs("instances"), outputs("prompts")],
  };
};

const variantOf = ({ benchmark, arguments: given = {} }: Manifest): string =>
  sortedEntries(given).reduce(
    (name, [key, value], index) => `${name}${index ? "," : ":"}${key}=${value}`,
    benchmark.name,
  );

const differingIn = (manifests: readonly Manifest[]): string[] => {
  const all = manifests.map(facetsOf);
  const differing = Object.keys(all[0] ?? {}).filter(
    (facet) => new Set(all.map((facets) => JSON.stringify(facets[facet]))).size > 1,
  );
  return differing.length > 1 ? differing.filter((facet) => facet !== LAST_RESORT) : differing;
};

const categoryOf = ({ about }: Manifest): string =>
  Object.entries(CATEGORIES).find(([id]) => id === about?.category)?.[1] ?? about?.category ?? UNCATEGORISED;

export const benchmarkTitle = ({ about, benchmark }: Pick<Column, "about" | "benchmark">): string =>
  about?.display_name ?? benchmark;

/** What a column's title adds to its benchmark's. */
export const qualifierOf = (column: Column): string => column.title.slice(benchmarkTitle(column).length);

const groupedBy = <A>(items: readonly A[], keyOf: (item: A) => string): [string, Arr.NonEmptyArray<A>][] =>
  sortedEntries(Arr.groupBy(items, (item) => `.${keyOf(item)}`)).map(([key, members]) => [key.slice(1), members]);

const versionsOf = (variant: string, results: readonly Result[]): Group[] => {
  const versions = groupedBy(results, ({ manifest }) => shortId(digestOf(JSON.stringify(facetsOf(manifest)))));
  const differs_by = differingIn(versions.map(([, [{ manifest }]]) => manifest));
  const areSizesDistinct =
    new Set(versions.map(([, [{ manifest }]]) => manifest.sample.instances)).size === versions.length;
  return versions.map(([key, members], index) => {
    const [{ manifest }] = members;
    const { about = null, benchmark, arguments: given = {}, main_metric: metric, sample } = manifest;
    const scale = scaleOf(manifest, metric);
    const isOnlySize = differs_by.join() === "sample" && areSizesDistinct;
    const qualifiers = [
      ...sortedEntries(given).map(([name, value]) => `${name}=${value}`),
      ...(versions.length === 1 ? [] : [isOnlySize ? `n = ${sample.instances}` : `${listed(differs_by)} ${index + 1}`]),
    ];
    const title = benchmarkTitle({ about, benchmark: benchmark.name });
    const column = {
      id: versions.length === 1 ? variant : `${variant}@${key}`,
      title: qualifiers.length > 0 ? `${title} (${qualifiers.join(", ")})` : title,
      benchmark: benchmark.name,
      arguments: given,
      split: manifest.split ?? null,
      category: categoryOf(manifest),
      about,
      metric,
      range: scale.range,
      lower_is_better: scale.sign < 0,
      rescaling: rescalingOf(scale),
      instances: sample.instances,
      differs_by,
    };
    return { column, variant, results: members };
  });
};

/** MedHELM's categories come first, in its order, then the user's own. */
export const groupsOf = (results: readonly Result[]): Group[] => {
  const groups = groupedBy(results, ({ manifest }) => variantOf(manifest)).flatMap(([variant, members]) =>
    versionsOf(variant, members),
  );
  const stated = groups.map(({ column }) => column.category).filter((category) => category !== UNCATEGORISED);
  const order = [...Object.values(CATEGORIES), ...stated.sort(), UNCATEGORISED];
  return groups.sort((a, b) => order.indexOf(a.column.category) - order.indexOf(b.column.category));
};
