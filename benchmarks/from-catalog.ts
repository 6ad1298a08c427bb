// A catalog's benchmark as the file that would say the same, which is what is read, cited and bundled.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import * as Rec from "effect/Record";
import { stringify } from "yaml";
import { type InputError, inputError, type Place } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import type { TextFile } from "../base/text-file.ts";
import { isFile } from "../base/user-file.ts";
import { quoted, suggestion } from "../base/wording.ts";
import type { Project } from "../project/project.ts";
import { PROJECT_FILE } from "../project/project-file.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import { type Arguments, argumentSets, COMMON_ARGUMENTS } from "./arguments.ts";
import { loadBenchmark, readDefinition } from "./benchmark.ts";
import type { CatalogEntry } from "./catalog/entry.ts";
import type { AttachedEntry } from "./schema/metric-entry.ts";

/** What an entry asks of a benchmark. */
interface Selected {
  readonly place: Place;
  readonly arguments: Arguments;
  readonly folder: string;
  readonly juryConfig: string | undefined;
  readonly attached: readonly AttachedEntry[];
}

type CatalogLocation = TextFile & { readonly entry: CatalogEntry };

const FOLDER = resolve("/titer-catalog");

export const isFromCatalog = ({ file }: Benchmark): boolean => file.path.startsWith(FOLDER);

/** With no arguments, it is that of the first usual run. */
export const catalogLocation = (
  entry: CatalogEntry,
  given?: Arguments,
  attached: readonly AttachedEntry[] = [],
): CatalogLocation => {
  const own = given ?? Rec.filterMap(entry.arguments ?? {}, ({ usual }) => Option.fromNullable(usual?.[0]));
  const declared = Rec.isEmptyReadonlyRecord(own) ? undefined : Rec.map(own, (value) => ({ values: [value] }));
  const definition = entry.define(own);
  const metrics = [
    ...(definition.metrics ?? []),
    ...attached.map(({ name, ...scores }) => ({ name, attached: scores })),
  ];
  const text = stringify(
    { name: entry.name, arguments: declared, ...definition, ...(attached.length > 0 && { metrics }) },
    { aliasDuplicateObjects: false, lineWidth: 0 },
  );
  return { path: resolve(FOLDER, `${entry.name}.yaml`), shown: entry.name, bytes: Buffer.from(text), text, entry };
};

const ownSets = (
  { name, arguments: declared = {}, dataPath }: CatalogEntry,
  { arguments: given, place }: Selected,
): Effect.Effect<Arguments[], InputError> =>
  Effect.gen(function* () {
    const known = [...Object.keys(declared), ...(dataPath ? ["data_path"] : []), ...COMMON_ARGUMENTS];
    const stray = Object.keys(given).find((key) => !known.includes(key));
    if (stray !== undefined)
      return yield* inputError(place, `${name} has no argument ${quoted(stray)}.`, suggestion(stray, known));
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

export const loadFromCatalog = (
  project: Project,
  entry: CatalogEntry,
  selected: Selected,
): Effect.Effect<Benchmark[], InputError, Notes> =>
  Effect.gen(function* () {
    const { place, folder, juryConfig, attached } = selected;
    const { data_path: typed, ...given } = selected.arguments;
    const sets = yield* ownSets(entry, selected);
    const dataPath = typed && resolve(folder, typed);
    const help = entry.dataPath && `data_path must be ${entry.dataPath.mustBe}. ${entry.dataPath.access}`;
    if (help && (dataPath === undefined || !existsSync(dataPath)))
      return yield* inputError(
        place,
        typed === undefined ? `${entry.name} needs data_path=PATH.` : `there is nothing at ${typed}.`,
        help,
      );

    const scoreFiles = new Map(attached.map(({ file }) => [file, resolve(folder, file)]));
    const lost = [...scoreFiles].find(([, path]) => !isFile(path));
    if (lost)
      return yield* inputError(
        place,
        `there is no file of scores ${lost[0]}.`,
        `Give its path from ${PROJECT_FILE}'s folder.`,
      );

    const benchmarks: Benchmark[] = [];
    for (const own of sets) {
      const location = catalogLocation(entry, own, attached);
      const common = Rec.filter(given, (_, key) => COMMON_ARGUMENTS.includes(key));
      for (const all of yield* argumentSets(yield* readDefinition(location), { ...own, ...common }, place)) {
        // The user has no file in which to look up a line.
        const benchmark = yield* Effect.mapError(
          loadBenchmark(project, location, all, { dataPath, juryConfig, scoreFiles }),
          (error) =>
            error.place.file === entry.name
              ? inputError(
                  place,
                  error.problem,
                  help && error.problem.startsWith("there is no file") ? help : error.fix,
                )
              : error,
        );
        benchmarks.push({ ...benchmark, placeOf: () => place });
      }
    }
    return benchmarks;
  });

/** Whether an entry of that name, here, would read the very file that a result cites. */
export const isInCatalog = async ({ name, file, arguments: given }: Benchmark): Promise<boolean> => {
  const entry = (await import("./catalog/catalog.ts")).CATALOG.find((each) => each.name === name);
  if (entry === undefined || entry.dataPath) return false;
  const own = Rec.filter(given, (_, key) => !COMMON_ARGUMENTS.includes(key));
  return Either.getOrUndefined(Either.try(() => catalogLocation(entry, own).text)) === file.text;
};
