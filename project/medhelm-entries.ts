// The names `medhelm` and `medhelm_public`. An entry with one of them stands for the runs of MedHELM's leaderboard.
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { isFile, userFile } from "../base/user-file.ts";
import { listed, quoted, suggestion } from "../base/wording.ts";
import type { Arguments } from "../benchmarks/arguments.ts";
import type { CatalogEntry } from "../benchmarks/catalog/entry.ts";
import { definedInProject } from "../benchmarks/locate.ts";
import type { Project } from "./project.ts";
import { parseRunEntry, type RunEntry } from "./run-entry.ts";

const [ALL, PUBLIC] = ["medhelm", "medhelm_public"];

interface EntryContext {
  readonly place: Place;
  /** The folder that the entry's paths are relative to. */
  readonly folder: string;
  /** The sample size that a flag or the project file gives, if the entry has none of its own. */
  readonly maxInstances: number | undefined;
  /** Whether to keep a benchmark although its data is not on this machine. */
  readonly keeps: (benchmark: string) => boolean;
}

interface Expansion {
  readonly entries: readonly RunEntry[];
  /** Whether the entry stood for the leaderboard. If not, `entries` holds only the entry itself. */
  readonly isLeaderboard: boolean;
  /** The leaderboard's benchmarks that are left out because the user has no data for them. */
  readonly withoutData: readonly string[];
}

/** In the folder that `data_path` names, a benchmark's data is the file or folder that has the benchmark's name. */
const dataInFolder = (
  { cwd }: Project,
  path: string,
  names: readonly string[],
  place: Place,
): Effect.Effect<[string, string][], InputError> =>
  Effect.gen(function* () {
    const { shown } = userFile(path, cwd);
    const fix = "Give a folder that holds each benchmark's data under its name, like shc_bmt_med.csv or clear/.";
    const items = yield* attempt(
      () => readdirSync(path).sort(),
      () => inputError(place, `there is no folder ${shown} that can be read.`, fix),
    );
    const found: [string, string][] = [];
    for (const name of names) {
      const own = items.filter((item) => item.split(".")[0] === name);
      if (own.length > 1)
        return yield* inputError(place, `${shown} has ${listed(own)}, and each could be the data.`, "Keep one there.");
      if (own[0] !== undefined) found.push([name, join(path, own[0])]);
    }
    return found;
  });

/** The `data_path` that each benchmark has in the project file's own entries. */
const dataInProjectFile = ({ file, root }: Project): [string, string][] =>
  (file?.value.runs ?? [])
    .flatMap(({ benchmarks }) => benchmarks)
    .flatMap((text) => Either.getOrUndefined(parseRunEntry(text, {})) ?? [])
    .flatMap(({ path, arguments: { data_path } }): [string, string][] =>
      data_path === undefined ? [] : [[path, resolve(root, data_path)]],
    );

/** The arguments of each of a benchmark's runs on the leaderboard. No benchmark there varies more than one. */
const leaderboardArguments = ({ arguments: declared = {} }: CatalogEntry): Arguments[] => {
  const sets = Object.entries(declared).flatMap(([key, { usual = [] }]) => usual.map((value) => ({ [key]: value })));
  return sets.length > 0 ? sets : [{}];
};

/** As with any name in the catalog, a benchmark of the user's own that has the same name comes first. */
const meansLeaderboard = (project: Project, name: string, folder: string): Effect.Effect<boolean> =>
  (name === ALL || name === PUBLIC) && !isFile(resolve(folder, name))
    ? Effect.map(definedInProject(project), (own) => !own.some((each) => each.name === name))
    : Effect.succeed(false);

export const expandEntry = (
  project: Project,
  entry: RunEntry,
  { place, folder, maxInstances, keeps }: EntryContext,
): Effect.Effect<Expansion, InputError> =>
  Effect.gen(function* () {
    if (!(yield* meansLeaderboard(project, entry.path, folder)))
      return { entries: [entry], isLeaderboard: false, withoutData: [] };
    const known = ["num_output_tokens", ...(entry.path === ALL ? ["data_path"] : [])];
    const unknown = Object.keys(entry.arguments).find((key) => !known.includes(key));
    if (unknown !== undefined)
      return yield* inputError(
        place,
        `${entry.path} has no argument ${quoted(unknown)}.`,
        suggestion(unknown, ["model", "max_eval_instances", "jury_config_path", ...known]),
      );

    const { MEDHELM, sampleSizeOf } = yield* Effect.promise(() => import("../benchmarks/catalog/medhelm.ts"));
    const { data_path: dataFolder, ...shared } = entry.arguments;
    const needData = MEDHELM.filter(({ dataPath }) => dataPath).map(({ name }) => name);
    const inFolder = dataFolder && (yield* dataInFolder(project, resolve(folder, dataFolder), needData, place));
    const dataPaths = new Map([...dataInProjectFile(project), ...(inFolder || [])]);
    const absent = entry.path === PUBLIC ? needData : needData.filter((name) => !dataPaths.has(name) && !keeps(name));
    const entries = MEDHELM.filter(({ name }) => !absent.includes(name)).flatMap((benchmark) => {
      const path = benchmark.dataPath && dataPaths.get(benchmark.name);
      return leaderboardArguments(benchmark).map((own) => ({
        ...entry,
        path: benchmark.name,
        maxInstances: sampleSizeOf(benchmark, entry.maxInstances ?? maxInstances),
        arguments: { ...own, ...shared, ...(path && { data_path: path }) },
      }));
    });
    return { entries, isLeaderboard: true, withoutData: entry.path === PUBLIC ? [] : absent };
  });
