// Works out which runs of a catalog benchmark a run entry asks for, and recognises a benchmark that came from there.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Rec from "effect/Record";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { quoted, suggestion } from "../base/wording.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import { type Arguments, argumentSets, COMMON_ARGUMENTS } from "./arguments.ts";
import { type CatalogEntry, dataPathHelp } from "./catalog/entry.ts";
import { type CatalogLocation, catalogDefinition, type Definition } from "./definition.ts";
import { MissingFile } from "./find-files.ts";
import type { AttachedEntry } from "./schema/benchmark-file.ts";

/** What a run entry asks of a catalog benchmark. */
interface CatalogRequest {
  readonly place: Place;
  readonly arguments: Arguments;
  /** The folder that `data_path` is relative to. */
  readonly folder: string;
  readonly attached: readonly AttachedEntry[];
}

export interface CatalogRun {
  readonly definition: Definition;
  readonly arguments: Arguments;
  /** The absolute path that `data_path` means. */
  readonly dataPath: string | undefined;
}

/** With no arguments given, each one takes the first of its usual values. */
export const catalogLocation = (
  entry: CatalogEntry,
  given: Arguments = Rec.filterMap(entry.arguments ?? {}, ({ usual }) => Option.fromNullable(usual?.[0])),
  attached: readonly AttachedEntry[] = [],
): CatalogLocation => ({ path: "", shown: entry.name, entry, arguments: given, attached });

/** The arguments that are not a catalog entry's own. The definition says whether it takes `patient`. */
const SHARED_ARGUMENTS = [...COMMON_ARGUMENTS, "data_augmentation", "patient"];

/** Each combination of the catalog entry's own arguments. One that is left out takes each of its usual values. */
const ownArgumentSets = (
  { name, arguments: declared = {}, dataPath }: CatalogEntry,
  { arguments: given, place }: Pick<CatalogRequest, "arguments" | "place">,
): Effect.Effect<Arguments[], InputError> =>
  Effect.gen(function* () {
    const known = [...Object.keys(declared), ...(dataPath ? ["data_path"] : []), ...SHARED_ARGUMENTS];
    const unknown = Object.keys(given).find((key) => !known.includes(key));
    if (unknown !== undefined)
      return yield* inputError(
        place,
        `${name} has no argument ${quoted(unknown)}.`,
        suggestion(
          unknown,
          known.filter((key) => key !== "patient"),
        ),
      );
    let sets: Arguments[] = [{}];
    for (const [key, { values, usual = [], implied }] of Object.entries(declared)) {
      // HELM takes True as well as true.
      const value = given[key]?.replace(/^(true|false)$/i, (flag) => flag.toLowerCase());
      if (value !== undefined && value !== implied && values?.includes(value) === false)
        return yield* inputError(place, `${key} can't be ${quoted(value)}.`, suggestion(value, values));
      const each = value === undefined ? usual : value === implied ? [] : [value];
      if (each.length > 0) sets = sets.flatMap((set) => each.map((one) => ({ ...set, [key]: one })));
    }
    return sets;
  });

/** The definition and arguments of each run that is asked for. The data need not be on this machine. */
export const catalogVariants = (
  entry: CatalogEntry,
  request: Omit<CatalogRequest, "folder">,
): Effect.Effect<Omit<CatalogRun, "dataPath">[], InputError> =>
  Effect.gen(function* () {
    const { place, attached, arguments: given } = request;
    const common = Rec.filter(given, (_, key) => SHARED_ARGUMENTS.includes(key));
    const variants: Omit<CatalogRun, "dataPath">[] = [];
    for (const own of yield* ownArgumentSets(entry, request)) {
      const definition = yield* catalogDefinition(catalogLocation(entry, own, attached), place);
      for (const all of yield* argumentSets(definition, { ...own, ...common }, place))
        variants.push({ definition, arguments: all });
    }
    return variants;
  });

export const catalogRuns = (entry: CatalogEntry, request: CatalogRequest): Effect.Effect<CatalogRun[], InputError> =>
  Effect.gen(function* () {
    const { place, folder, arguments: given } = request;
    const variants = yield* catalogVariants(entry, request);
    const typed = given.data_path;
    const dataPath = typed && resolve(folder, typed);
    const help = dataPathHelp(entry);
    if (help && (dataPath === undefined || !existsSync(dataPath)))
      return yield* new MissingFile({
        place,
        problem: typed === undefined ? `${entry.name} needs data_path=PATH.` : `there is nothing at ${typed}.`,
        fix: help,
      });
    return variants.map((variant) => ({ ...variant, dataPath }));
  });

/** Only a benchmark of the catalog is in no file. */
export const isFromCatalog = ({ file }: Benchmark): boolean => file.path === "";

/** Whether this release's catalog defines a result's benchmark in the same way, with no need for `data_path`. */
export const isInCatalog = async ({ name, file, arguments: given }: Benchmark): Promise<boolean> => {
  const entry = (await import("./catalog/catalog.ts")).CATALOG.find((each) => each.name === name);
  if (entry === undefined || entry.dataPath) return false;
  const own = Rec.filter(given, (_, key) => !SHARED_ARGUMENTS.includes(key));
  return Effect.runSync(
    Effect.match(catalogDefinition(catalogLocation(entry, own)), {
      onSuccess: (definition) => definition.file.text === file.text,
      onFailure: () => false,
    }),
  );
};
