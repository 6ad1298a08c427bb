// Derives an imported run's benchmark name, arguments, access and main metric from the name that HELM gave the run.
import * as Either from "effect/Either";
import { isPrivate } from "../../../base/access.ts";
import { sortedEntries } from "../../../base/collections.ts";
import { COMMON_ARGUMENTS } from "../../../benchmarks/arguments.ts";
import { CATALOG } from "../../../benchmarks/catalog/catalog.ts";
import type { BenchmarkKeys } from "../../../benchmarks/catalog/entry.ts";
import type { HelmRun } from "./read-folder.ts";

/** This argument is in every imported run's name, so that an import never replaces a result that Titer ran. */
const IMPORTED = { imported: "helm" } as const;

/** The model has its own place in a run's name, and a path only says where one machine kept a file. */
const DROPPED_ARGUMENTS = /^(model|model_deployment|imported)$|path$/;
/** Titer gives these arguments its own meaning, so an imported one gets the prefix "helm_". */
const RESERVED_ARGUMENTS = ["max_eval_instances", ...COMMON_ARGUMENTS];

/** Marks restricted data by name, since the catalog may lack the benchmarks of HELM's older releases and forks. */
const RESTRICTED_NAMES =
  /^(shc_|mimic|starr_|n2c2|ehrshot|medalign|dischargeme|clear$|mental_health|chw_)|private|gated/i;

interface Naming {
  readonly name: string;
  readonly arguments: Readonly<Record<string, string>>;
  readonly isRestricted: boolean;
  readonly mainMetric: string | undefined;
}

const mainMetricOf = (definition: BenchmarkKeys | undefined): string | undefined =>
  definition?.metrics?.[0].reported_as ?? definition?.metrics?.[0].name;

/** HELM adds its own arguments after a colon, as in "med_dialog,subset=icliniq:model=…". A value may hold a colon too. */
const BEFORE_ARGUMENT = /:(?=[a-z]\w*=)/i;

/** The arguments in the part of a run's name that follows the benchmark. */
const argumentsIn = (text: string): Record<string, string> =>
  Object.fromEntries(
    text.split(",").flatMap((group, index) =>
      group.split(BEFORE_ARGUMENT).flatMap((pair): [string, string][] => {
        // Some values have no key, like the subset in "med_dialog,icliniq:model=…".
        const [, bare, key, value = ""] = /^(?:([^=:]+)(?::|$)|([a-z]\w*)=(.*))/is.exec(pair) ?? [];
        if (bare !== undefined) return [[index === 0 ? "subset" : `subset_${index}`, bare]];
        if (key === undefined || DROPPED_ARGUMENTS.test(key) || value.trim() === "") return [];
        return [[RESERVED_ARGUMENTS.includes(key) ? `helm_${key}` : key, value]];
      }),
    ),
  );

export const namingOf = ({ spec, metadata }: HelmRun): Naming => {
  const [, name = "", rest = ""] = /^([^:,]*)[:,]?(.*)$/s.exec(spec.name) ?? [];
  const given = argumentsIn(rest);
  const entry = CATALOG.find((each) => each.name === name) ?? CATALOG.find(({ group }) => group === name);
  // The catalog's entry may reject HELM's arguments. The run is then imported without the entry's settings.
  const definition = entry && Either.getOrUndefined(Either.try(() => entry.define(given)));
  return {
    name,
    arguments: Object.fromEntries(sortedEntries({ ...given, ...IMPORTED })),
    isRestricted:
      RESTRICTED_NAMES.test(name) ||
      entry?.dataPath !== undefined ||
      isPrivate(definition?.access ?? null) ||
      ["gated", "private"].includes(metadata?.access ?? ""),
    mainMetric: metadata?.main_metric ?? mainMetricOf(definition),
  };
};
