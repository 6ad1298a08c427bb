// Reads the layout of leaderboard tables from a HELM schema file. Each group of benchmarks gets one table for each of
// its metric groups.
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "../../base/errors.ts";
import { readTextFile } from "../../base/text-file.ts";
import type { UserFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { didYouMean, listed, quoted } from "../../base/wording.ts";
import { decodeYaml, type YamlFile } from "../../base/yaml-file.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { AnyText, Flag, listOf, optional, Text } from "../../benchmarks/schema/fields.ts";
import { blobOf } from "../../cache/blobs.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { OTHER_KEYS } from "../../project/helm/prod-env.ts";
import { JURY_NAMES, JURY_SCORE } from "../../stages/metric/jury.ts";
import type { AggregationInputs, TableLayout } from "./aggregation.ts";

const NAME_FIELDS = { name: Text, display_name: optional(AnyText), short_display_name: optional(AnyText) };
const Names = optional(Schema.Array(Text).annotations({ description: "a list of names" }));

const Matcher = Schema.Struct({ name: Text, perturbation_name: optional(Text) }, OTHER_KEYS);
const MetricGroup = Schema.Struct(
  { ...NAME_FIELDS, hide_win_rates: optional(Flag), metrics: Schema.Array(Matcher) },
  OTHER_KEYS,
);
const RunGroup = Schema.Struct(
  {
    ...NAME_FIELDS,
    subgroups: Names,
    metric_groups: Names,
    subgroup_metric_groups_hidden: Names,
    environment: optional(OTHER_KEYS),
  },
  OTHER_KEYS,
);
type RunGroup = typeof RunGroup.Type;

const HelmSchema = Schema.Struct(
  {
    metrics: optional(Schema.Array(Schema.Struct(NAME_FIELDS, OTHER_KEYS))),
    metric_groups: listOf(MetricGroup, "a list of one or more groups of metrics"),
    run_groups: listOf(RunGroup, "a list of one or more groups of runs"),
  },
  OTHER_KEYS,
);
type HelmSchema = typeof HelmSchema.Type;

/**
 * HELM ignores a name that is not defined. Here it is an error, as it would silently drop a benchmark from an average.
 */
const checkNames = ({ value, placeOf }: YamlFile<HelmSchema>): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    for (const [key, defined] of [
      ["subgroups", "run_groups"],
      ["metric_groups", "metric_groups"],
    ] as const) {
      const known = value[defined].map(({ name }) => name);
      for (const [index, group] of value.run_groups.entries())
        for (const [item, name] of (group[key] ?? []).entries())
          if (!known.includes(name))
            return yield* inputError(
              placeOf("run_groups", index, key, item),
              `there is no ${quoted(name)} under "${defined}".`,
              didYouMean(name, known) ?? "Define it there, or remove it here.",
            );
    }
  });

/** The group and all of its subgroups. Each is visited once, so a cycle in the file does no harm. */
const membersOf = (top: RunGroup, { run_groups }: HelmSchema): RunGroup[] => {
  const found = new Set<RunGroup>();
  const visit = (group: RunGroup | undefined): void => {
    if (group === undefined || found.has(group)) return;
    found.add(group);
    for (const name of group.subgroups ?? []) visit(run_groups.find((each) => each.name === name));
  };
  visit(top);
  return [...found];
};

/**
 * The results that belong to a group. Catalog entries that declare the group come first, and a benchmark with the
 * group's own name is used only if there are none. For example, the catalog's `med_qa` is not the benchmark that
 * MedHELM calls `med_qa`.
 */
const resultsIn = ({ name }: RunGroup, manifests: readonly Manifest[]): Manifest[] => {
  const withBenchmark = (wanted: (benchmark: string) => boolean): Manifest[] =>
    manifests.filter(({ benchmark }) => wanted(benchmark.name));
  const renamed = withBenchmark(
    (own) => own !== name && CATALOG.some((entry) => entry.name === own && entry.group === name),
  );
  return renamed.length > 0 ? renamed : withBenchmark((own) => own === name);
};

/** The name under which the results hold a metric. A jury's score has several names, and any of them matches. */
const metricIn = (wanted: string, manifests: readonly Manifest[]): string | undefined => {
  const juries = [JURY_SCORE, ...JURY_NAMES].includes(wanted) ? manifests.flatMap(({ jury }) => jury ?? []) : [];
  return [wanted, ...juries.map(({ metric = JURY_SCORE }) => metric)].find((metric) =>
    manifests.some(({ scores }) => typeof scores[metric]?.mean === "number"),
  );
};

const tablesOf = (top: RunGroup, schema: HelmSchema, manifests: readonly Manifest[]): TableLayout[] => {
  const members = membersOf(top, schema);
  const wanted = new Set(members.flatMap(({ metric_groups = [] }) => metric_groups));
  const shown = [...wanted].filter((name) => !top.subgroup_metric_groups_hidden?.includes(name));
  return shown.flatMap((id) => {
    const { display_name, metrics = [], hide_win_rates } = schema.metric_groups.find(({ name }) => name === id) ?? {};
    const entries: TableLayout["entries"][number][] = [];
    const missing: string[] = [];
    for (const group of members.filter(({ metric_groups }) => metric_groups?.includes(id))) {
      const own = resultsIn(group, manifests);
      const title = group.short_display_name || group.display_name || group.name;
      for (const matcher of metrics) {
        const name = matcher.name.replace(/\$\{(\w+)\}/g, (slot, key: string) => `${group.environment?.[key] ?? slot}`);
        const metric = matcher.perturbation_name === undefined ? metricIn(name, own) : undefined;
        const described = schema.metrics?.find((each) => each.name === name);
        const label = described?.short_display_name || described?.display_name || name;
        if (metric === undefined) missing.push(`${title} (${own.length > 0 ? `no ${name}` : "no results"})`);
        else
          for (const benchmark of new Set(own.map((manifest) => manifest.benchmark.name)))
            entries.push({ benchmark, metric, title: metrics.length > 1 ? `${title}: ${label}` : title });
      }
    }
    const title = `${top.display_name || top.name}: ${display_name || id}`;
    const notes = missing.length > 0 ? [`In the schema, but not here: ${listed([...new Set(missing)])}.`] : [];
    return entries.length > 0 ? [{ id: `${top.name}/${id}`, title, ranked: !hide_win_rates, entries, notes }] : [];
  });
};

export const readLayout = (
  source: UserFile,
  manifests: readonly Manifest[],
): Effect.Effect<AggregationInputs["layout"], InputError, Warnings> =>
  Effect.gen(function* () {
    const file = yield* readTextFile(source);
    const decoded = yield* decodeYaml(file, HelmSchema);
    yield* checkNames(decoded);
    const { run_groups } = decoded.value;
    const nested = new Set(run_groups.flatMap(({ subgroups = [] }) => subgroups));
    const tables = run_groups
      .filter(({ name, subgroups }) => subgroups?.length || !nested.has(name))
      .flatMap((group) => tablesOf(group, decoded.value, manifests));
    if (tables.length === 0)
      yield* warn(`${file.shown} names none of the suite's benchmarks with a metric that it has, so it adds no table.`);
    return { file: basename(file.path), digest: blobOf(file.bytes).digest, tables };
  });
