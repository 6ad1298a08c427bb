// Reads a benchmark's definition, and all that it names.
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import { readTextFile, type TextFile } from "../base/text-file.ts";
import type { UserFile } from "../base/user-file.ts";
import { decodeYaml, type YamlFile } from "../base/yaml-file.ts";
import { defaultJudges, findJudge } from "../project/default-judges.ts";
import type { Project } from "../project/project.ts";
import type { About } from "../stages/about.ts";
import type { Benchmark, Cited } from "../stages/run-spec.ts";
import { type Arguments, fillArguments, withArguments } from "./arguments.ts";
import { readAttached } from "./attached.ts";
import type { CatalogEntry } from "./catalog/entry.ts";
import { findCited, findData } from "./cited-file.ts";
import { readSources } from "./data-sources.ts";
import { asList, fewShotOf, readMapping } from "./mapping.ts";
import { readMetrics } from "./metric-entries.ts";
import { isStandard, readPrompt, STANDARD_FORMAT } from "./prompt.ts";
import { BenchmarkFile } from "./schema/benchmark-file.ts";
import type { Surroundings } from "./surroundings.ts";
import { withWording } from "./wording.ts";

const DEFAULT_MAX_TOKENS = 1024;

/** A file, or the text of one that a plug-in or the catalog stands for. */
export type Location = UserFile | (TextFile & { readonly entry?: CatalogEntry });

/** What an entry says that is particular to this machine, and so is in no name or manifest. */
export interface Paths {
  readonly dataPath?: string | undefined;
  readonly juryConfig?: string | undefined;
  /** Where each file of attached scores is, by the path that was written. */
  readonly scoreFiles?: ReadonlyMap<string, string>;
}

const BUILT_IN_LOADER = /^helm\./;

export const readDefinition = (
  location: Location,
): Effect.Effect<YamlFile<BenchmarkFile> & { file: TextFile }, InputError> =>
  Effect.gen(function* () {
    const file = "text" in location ? location : yield* readTextFile(location);
    const { value, placeOf } = yield* decodeYaml(file, BenchmarkFile);
    return { file, value, placeOf };
  });

const aboutOf = (value: BenchmarkFile): About => {
  const { display_name, category, taxonomy, license, citation, instructions, contamination_risk = "unknown" } = value;
  const standard = STANDARD_FORMAT + (instructions ? ", with the file's own instructions" : "");
  const { prompt_source = isStandard(value) ? standard : undefined } = value;
  const stated = Object.entries({ display_name, category, taxonomy, license, citation, prompt_source });
  return { ...Object.fromEntries(stated.filter(([, words]) => words)), contamination_risk };
};

export const readBenchmark = (
  location: Cited<Location>,
  given: Arguments,
  surroundings: Surroundings,
): Effect.Effect<Benchmark, InputError, Notes> =>
  Effect.gen(function* () {
    const { file, value: written, placeOf } = yield* readDefinition(location);
    const { value, wording } = yield* withWording({ value: withArguments(written, given), placeOf }, surroundings);
    const { loader, loader_options = {} } = value;
    const builtInLoader =
      loader !== undefined && BUILT_IN_LOADER.test(loader) ? { name: loader, options: loader_options } : null;
    if (value.loader_options !== undefined && !builtInLoader)
      return yield* inputError(placeOf("loader_options"), "only a built-in loader takes options.", "Remove them.");
    const declared = { ...surroundings, file: location, value, placeOf };
    const fewShot = fewShotOf(value);
    return {
      name: value.name,
      file: { ...file, cited: location.cited },
      placeOf,
      arguments: given,
      about: aboutOf(value),
      caveats: value.caveats ?? [],
      wording,
      builtInLoader,
      access: value.access ?? null,
      mapping: yield* readMapping(declared),
      attached: yield* readAttached(declared),
      ...(yield* readMetrics(declared)),
      ...(yield* readSources(declared, fewShot, given.split !== undefined)),
      ...(yield* readPrompt(declared)),
      reading: {
        format: value.format ?? null,
        sheet: value.sheet ?? null,
        headerRow: value.header_row ?? null,
        records: value.records ?? null,
      },
      loader:
        loader === undefined || builtInLoader
          ? undefined
          : yield* surroundings.findPlugin("loader", loader, placeOf("loader")),
      fewShot,
      media: asList(value.media),
      groups: asList(value.group_by),
      clusters: asList(value.cluster_by),
      allowedInputs: asList(value.allow_inputs),
      sampling: {
        maxTokens: value.max_tokens ?? DEFAULT_MAX_TOKENS,
        temperature: value.temperature ?? 0,
        stop: value.stop_sequences ?? [],
        completions: value.completions ?? 1,
      },
    };
  });

/** What a file declares, whether or not the files that it names are there. */
export const peekBenchmark = (location: Location): Effect.Effect<BenchmarkFile | undefined> =>
  Effect.match(readDefinition(location), { onSuccess: ({ value }) => value, onFailure: () => undefined });

export const loadBenchmark = (
  project: Project,
  location: Location,
  given: Arguments,
  { dataPath, juryConfig, scoreFiles }: Paths = {},
): Effect.Effect<Benchmark, InputError, Notes> =>
  readBenchmark({ ...location, cited: basename(location.path) }, given, {
    findTemplate: (_, written, place) => findCited(written, location, project.cwd, place),
    findData: (written, place) =>
      findData(
        scoreFiles?.get(written) ??
          (dataPath === undefined ? written : fillArguments(written, { data_path: dataPath })),
        location,
        project.cwd,
        place,
      ),
    findJudge: (name, place) => findJudge(project, name, place),
    defaultJudges: (place) => defaultJudges(project, juryConfig, place),
    findWording: project.fetch,
    findPlugin: project.plugins.find,
  });
