// Groups results into leaderboard columns. Two results share a column only if their models were asked the same
// questions and were scored in the same way.
import * as Arr from "effect/Array";
import * as Order from "effect/Order";
import * as Rec from "effect/Record";
import { sortedEntries } from "../../base/collections.ts";
import { listed } from "../../base/wording.ts";
import { CATEGORIES } from "../../benchmarks/catalog/entry.ts";
import { digestOf, shortId } from "../../cache/digest.ts";
import { nodesOf, type OutputKind, sampleNodeOf } from "../../manifests/cited.ts";
import type { CitedModel, Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { isFromHelm } from "../../models/recorded-reply.ts";
import type { CitedResult, Format } from "./aggregation.ts";
import type { Column } from "./leaderboard.ts";
import { rescalingOf, scaleOf } from "./scale.ts";
import { linkedByKeys } from "./shared-rows.ts";

export interface LeaderboardResult extends ManifestFile {
  readonly cited: CitedResult;
}

export interface ColumnGroup {
  readonly column: Column;
  /**
   * The benchmark's name with its arguments, apart from the split and the token limit. Columns with the same variant are different versions of it, and only one
   * counts.
   */
  readonly variant: string;
  readonly results: Arr.NonEmptyReadonlyArray<LeaderboardResult>;
  /** Columns with the same number may have rows in common. Format 1 has none, as it takes columns to be independent. */
  readonly rows?: number;
}

type Arguments = Column["arguments"];

/** Each list has the name of Titer's own argument, and then its name in a run that was imported from HELM. */
export const SPLIT_ARGUMENTS = ["split", "eval_split"];
const LIMIT_ARGUMENTS = ["num_output_tokens", "helm_num_output_tokens"];

const UNCATEGORISED = "Other benchmarks";

export const isBaseline = ({ api, name }: CitedModel): boolean => api === "built-in" && name.startsWith("baseline/");

/** Only complete results are ranked, and baselines never are. */
export const isRanked = ({ manifest }: LeaderboardResult): boolean =>
  manifest.status === "complete" && !isBaseline(manifest.model);

/** What identifies a judge. For a result from HELM that is only its name, because HELM's files record nothing else. */
const judgeIdentity = ({ name, api, endpoint, parameters, headers }: CitedModel): string =>
  JSON.stringify(isFromHelm(endpoint) ? name : [api, endpoint, sortedEntries(parameters), headers]);

const digestsOf = (files: readonly { readonly digest: string }[] = []): string[] => files.map(({ digest }) => digest);

/** Most differences also change this property, so it is named only if no other property differs. */
const CATCH_ALL_PROPERTY = "definition";

/**
 * The properties that must be equal within a column. The keys are the words that tell a reader how two columns differ.
 */
const propertiesOf = (manifest: Manifest): Record<string, unknown> => {
  const { benchmark, data, sample, jury, moderator, main_metric, model } = manifest;
  const outputs = (kind: OutputKind): string[] => digestsOf(nodesOf(manifest, kind).map(({ output }) => output));
  // Each import from HELM has its own files, so their digests can't be compared. With a jury, nor can its instances,
  // because they quote the model's replies.
  const isImport = isFromHelm(model.endpoint);
  return {
    data: isImport ? [jury ? null : outputs("instances")] : [digestsOf(data), manifest.split],
    sample: [sample.method, sample.instances, sample.cap],
    prompt: isImport ? outputs("prompts") : [manifest.prompt.digest, manifest.examples],
    jury: jury && [jury.prompt.digest, jury.criteria, jury.scale, jury.quorum, jury.judges.map(judgeIdentity).sort()],
    "simulated participants": manifest.simulated?.map(judgeIdentity) ?? null,
    tools: manifest.tools?.map(judgeIdentity) ?? null,
    metric: [
      main_metric,
      scaleOf(manifest, main_metric),
      main_metric.includes("toxic") && moderator && judgeIdentity(moderator),
    ],
    "plug-ins":
      manifest.plugins
        ?.flatMap(({ kind, name, files }) => (kind !== "metric" || main_metric.endsWith(name) ? digestsOf(files) : []))
        .join() ?? "",
    [CATCH_ALL_PROPERTY]: isImport ? null : [benchmark.digest, outputs("instances"), outputs("prompts")],
  };
};

const nameWith = (benchmark: string, given: Arguments): string =>
  sortedEntries(given).reduce((name, [key, value], index) => `${name}${index ? "," : ":"}${key}=${value}`, benchmark);

const variantOf = ({ benchmark, arguments: given = {} }: Manifest, ignored: readonly string[]): string =>
  nameWith(
    benchmark.name,
    Rec.filter(given, (_, name) => !ignored.includes(name)),
  );

/** The limit on the reply's tokens that the run's entry gave, if it gave one. */
export const tokenLimitOf = ({ manifest }: LeaderboardResult): string | undefined =>
  LIMIT_ARGUMENTS.flatMap((name) => manifest.arguments?.[name] ?? [])[0];

const differingIn = (manifests: readonly Manifest[]): string[] => {
  const all = manifests.map(propertiesOf);
  const differing = Object.keys(all[0] ?? {}).filter(
    (property) => new Set(all.map((properties) => JSON.stringify(properties[property]))).size > 1,
  );
  return differing.length > 1 ? differing.filter((property) => property !== CATCH_ALL_PROPERTY) : differing;
};

const categoryOf = ({ about }: Manifest): string =>
  Object.entries(CATEGORIES).find(([id]) => id === about?.category)?.[1] ?? about?.category ?? UNCATEGORISED;

export const benchmarkTitle = ({ about, benchmark }: Pick<Column, "about" | "benchmark">): string =>
  about?.display_name ?? benchmark;

/** What a column's title adds to its benchmark's. */
export const qualifierOf = (column: Column): string => column.title.slice(benchmarkTitle(column).length);

const groupedBy = <A>(items: readonly A[], keyOf: (item: A) => string): [string, Arr.NonEmptyArray<A>][] =>
  sortedEntries(Arr.groupBy(items, (item) => `.${keyOf(item)}`)).map(([key, members]) => [key.slice(1), members]);

const versionOf = ({ manifest }: LeaderboardResult): string =>
  shortId(digestOf(JSON.stringify(propertiesOf(manifest))));

/**
 * Some models need longer replies than others, so results that differ only in their token limit share a column. If a
 * model has several, its current and complete result with the benchmark's own limit, or else the lowest, goes there.
 * Its other results get a column for each limit.
 */
const byTokenLimit = (results: readonly LeaderboardResult[]): [string, Arr.NonEmptyArray<LeaderboardResult>][] => {
  const preferred = Arr.sortWith(
    results,
    (result) => [result.cited.edits?.length ? 1 : 0, isRanked(result) ? 0 : 1, Number(tokenLimitOf(result) ?? 0)],
    Order.array(Order.number),
  );
  return groupedBy(results, (result) =>
    preferred.find(({ manifest }) => manifest.model.name === result.manifest.model.name) === result
      ? ""
      : `-${tokenLimitOf(result) ?? "default"}`,
  );
};

/** The arguments that all of a column's results have. */
const commonArguments = (results: Arr.NonEmptyReadonlyArray<LeaderboardResult>): Arguments =>
  Rec.filter(results[0].manifest.arguments ?? {}, (value, name) =>
    results.every(({ manifest }) => manifest.arguments?.[name] === value),
  );

/** `results` are those of one benchmark with one set of arguments, apart from the token limit. */
const versionsOf = (results: readonly LeaderboardResult[], format: Format): ColumnGroup[] => {
  const versions = groupedBy(results, versionOf);
  const differs_by = differingIn(versions.map(([, [{ manifest }]]) => manifest));
  const areSizesDistinct =
    new Set(versions.map(([, [{ manifest }]]) => manifest.sample.instances)).size === versions.length;
  return versions.flatMap(([key, sameVersion], index) =>
    (format > 1 ? byTokenLimit(sameVersion) : [["", sameVersion] as const]).map(([limit, members]) => {
      const [{ manifest }] = members;
      const { about = null, benchmark, main_metric: metric, sample } = manifest;
      const given = commonArguments(members);
      const scale = scaleOf(manifest, metric);
      const isOnlySize = differs_by.join() === "sample" && areSizesDistinct;
      const qualifiers = [
        ...sortedEntries(given).map(([name, value]) => `${name}=${value}`),
        ...(versions.length === 1
          ? []
          : [isOnlySize ? `n = ${sample.instances}` : `${listed(differs_by)} ${index + 1}`]),
      ];
      const title = benchmarkTitle({ about, benchmark: benchmark.name });
      const column = {
        id: nameWith(benchmark.name, given) + (versions.length === 1 && !limit ? "" : `@${key}${limit}`),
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
      const variant = variantOf(manifest, format > 1 ? [...LIMIT_ARGUMENTS, ...SPLIT_ARGUMENTS] : []);
      return { column, variant, results: members };
    }),
  );
};

/** Columns with equal values here can be ranked against each other, because only the way of asking differs. */
export const instancesAndJuryOf = ({ results: [{ manifest }] }: ColumnGroup): string => {
  const { jury, metric } = propertiesOf(manifest);
  return JSON.stringify([sampleNodeOf(manifest)?.output.digest, jury, metric]);
};

/**
 * Two columns that share one of these keys may have rows in common. A manifest doesn't say which rows a filter kept, so
 * all columns from one split of the same files are taken to overlap. So are an import and Titer's own run.
 */
const rowKeysOf = ({ results: [{ manifest }] }: ColumnGroup): string[] => [
  ...nodesOf(manifest, "instances").map(({ output }) => output.digest),
  JSON.stringify([digestsOf(manifest.data), manifest.split]),
  variantOf(manifest, [...LIMIT_ARGUMENTS, "imported"]),
];

/** MedHELM's categories come first, in MedHELM's order. The user's own follow. */
export const groupIntoColumns = (results: readonly LeaderboardResult[], format: Format): ColumnGroup[] => {
  const groups = groupedBy(results, ({ manifest }) => variantOf(manifest, format > 1 ? LIMIT_ARGUMENTS : [])).flatMap(
    ([, members]) => versionsOf(members, format),
  );
  const stated = groups.map(({ column }) => column.category).filter((category) => category !== UNCATEGORISED);
  const order = [...Object.values(CATEGORIES), ...stated.sort(), UNCATEGORISED];
  groups.sort((a, b) => order.indexOf(a.column.category) - order.indexOf(b.column.category));
  if (format === 1) return groups;
  return Arr.zipWith(groups, linkedByKeys(groups.map(rowKeysOf)), (group, rows) => ({ ...group, rows }));
};
