// What an imported run is called, and who may see it.
import * as Either from "effect/Either";
import { isPrivate } from "../../base/access.ts";
import { sortedEntries } from "../../base/json.ts";
import { COMMON_ARGUMENTS } from "../../benchmarks/arguments.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import type { Definition } from "../../benchmarks/catalog/entry.ts";
import type { HelmRun } from "./read-folder.ts";

/** In every imported run's name, so that it never displaces a result made here. */
const IMPORTED = { imported: "helm" } as const;

/** A path says where a machine kept something. The model is named apart. */
const LEFT_OUT = /^(model|model_deployment|imported)$|path$/;
const TAKEN = ["max_eval_instances", ...COMMON_ARGUMENTS];

/** For runs of older releases and forks, whose names the catalog may lack. */
const CLOSED = /^(shc_|mimic|starr_|n2c2|ehrshot|medalign|dischargeme|clear$|mental_health|chw_)|private|gated/i;

interface Naming {
  readonly name: string;
  readonly arguments: Readonly<Record<string, string>>;
  readonly isClosed: boolean;
  readonly mainMetric: string | undefined;
}

const mainOf = (definition: Definition | undefined): string | undefined =>
  definition?.metrics?.[0].reported_as ?? definition?.metrics?.[0].name;

export const namingOf = ({ spec, origin }: HelmRun): Naming => {
  const [, name = "", rest = ""] = /^([^:,]*)[:,]?(.*)$/s.exec(spec.name) ?? [];
  const given = Object.fromEntries(
    rest.split(",").flatMap((pair, index) => {
      // HELM puts some values in a name bare, like the subset in "med_dialog,icliniq:model=…".
      const [, bare, key, value = ""] = /^(?:([^=:]+)(?::|$))?(?:([a-z]\w*)=(.*))?/is.exec(pair) ?? [];
      return [
        ...(bare === undefined ? [] : [[index === 0 ? "subset" : `subset_${index}`, bare]]),
        ...(key === undefined || LEFT_OUT.test(key) || value.trim() === ""
          ? []
          : [[TAKEN.includes(key) ? `helm_${key}` : key, value]]),
      ];
    }),
  ) as Record<string, string>;
  const entry = CATALOG.find((each) => each.name === name) ?? CATALOG.find(({ group }) => group === name);
  const definition = entry && Either.getOrUndefined(Either.try(() => entry.define(given)));
  return {
    name,
    arguments: Object.fromEntries(sortedEntries({ ...given, ...IMPORTED })),
    isClosed:
      CLOSED.test(name) ||
      entry?.dataPath !== undefined ||
      isPrivate(definition?.access ?? null) ||
      ["gated", "private"].includes(origin?.access ?? ""),
    mainMetric: origin?.main_metric ?? mainOf(definition),
  };
};
