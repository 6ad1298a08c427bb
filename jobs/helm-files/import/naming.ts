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

export const namingOf = ({ spec, metadata }: HelmRun): Naming => {
  const [, name = "", rest = ""] = /^([^:,]*)[:,]?(.*)$/s.exec(spec.name) ?? [];
  const given = Object.fromEntries(
    rest.split(",").flatMap((pair, index) => {
      // Some values in a run's name have no key, like the subset in "med_dialog,icliniq:model=…".
      const [, bare, key, value = ""] = /^(?:([^=:]+)(?::|$))?(?:([a-z]\w*)=(.*))?/is.exec(pair) ?? [];
      return [
        ...(bare === undefined ? [] : [[index === 0 ? "subset" : `subset_${index}`, bare]]),
        ...(key === undefined || DROPPED_ARGUMENTS.test(key) || value.trim() === ""
          ? []
          : [[RESERVED_ARGUMENTS.includes(key) ? `helm_${key}` : key, value]]),
      ];
    }),
  ) as Record<string, string>;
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
