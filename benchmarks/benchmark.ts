// Builds a `Benchmark` from a definition: it fills in arguments, wording and defaults, checks the keys against each
// other, and finds the data, templates, judges and plug-ins that they name.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import { readTextFile, type TextFile } from "../base/text-file.ts";
import type { UserFile } from "../base/user-file.ts";
import type { Project } from "../project/project.ts";
import { projectResolver } from "../project/resolver.ts";
import type { About } from "../stages/about.ts";
import type { Benchmark, Cited } from "../stages/run-spec.ts";
import { type Arguments, withArguments } from "./arguments.ts";
import { readAttached } from "./attached.ts";
import { readSources } from "./data-sources.ts";
import {
  type CatalogLocation,
  catalogDefinition,
  type Definition,
  fileDefinition,
  type PluginLocation,
  pluginDefinition,
} from "./definition.ts";
import { asList, fewShotOf, readMapping } from "./mapping.ts";
import { readMetrics } from "./metric-entries.ts";
import { isStandard, readPrompt, STANDARD_FORMAT } from "./prompt.ts";
import type { Resolver } from "./resolver.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";
import { withWording } from "./wording.ts";

const DEFAULT_MAX_TOKENS = 1024;

const BUILT_IN_LOADER = /^helm\./;

/**
 * Where a definition is, before it is read. A benchmark can then be found by name even if its definition has an error.
 * A `TextFile` is a file whose text is already in memory.
 */
export type Location = UserFile | TextFile | PluginLocation | CatalogLocation;

/** Paths that a run entry gives. They differ between machines, so they are in no run name or manifest. */
export interface Paths {
  readonly dataPath?: string | undefined;
  readonly juryConfig?: string | undefined;
  /** The absolute path of each file of attached scores, by the path that the project file gives. */
  readonly scoreFiles?: ReadonlyMap<string, string>;
}

export const readDefinition = (location: Location): Effect.Effect<Definition, InputError> => {
  if ("entry" in location) return catalogDefinition(location);
  if ("exported" in location) return pluginDefinition(location);
  return "text" in location ? fileDefinition(location) : Effect.flatMap(readTextFile(location), fileDefinition);
};

/** The keys of a definition, or `undefined` if it can't be read. The files that it names need not exist. */
export const peekBenchmark = (location: Location): Effect.Effect<BenchmarkFile | undefined> =>
  Effect.match(readDefinition(location), { onSuccess: ({ value }) => value, onFailure: () => undefined });

const aboutOf = (value: BenchmarkFile): About => {
  const { display_name, category, taxonomy, license, citation, instructions, contamination_risk = "unknown" } = value;
  const standard = STANDARD_FORMAT + (instructions ? ", with the file's own instructions" : "");
  const { prompt_source = isStandard(value) ? standard : undefined } = value;
  const stated = Object.entries({ display_name, category, taxonomy, license, citation, prompt_source });
  return { ...Object.fromEntries(stated.filter(([, words]) => words)), contamination_risk };
};

export const buildBenchmark = (
  definition: Definition,
  given: Arguments,
  resolver: Resolver,
): Effect.Effect<Benchmark, InputError, Notes> =>
  Effect.gen(function* () {
    const { file, value: written, placeOf } = definition;
    const { value, wording } = yield* withWording({ value: withArguments(written, given), placeOf }, resolver);
    const { loader, loader_options = {} } = value;
    const builtInLoader =
      loader !== undefined && BUILT_IN_LOADER.test(loader) ? { name: loader, options: loader_options } : null;
    if (value.loader_options !== undefined && !builtInLoader)
      return yield* inputError(placeOf("loader_options"), "only a built-in loader takes options.", "Remove them.");
    const context = { ...resolver, ...definition, value };
    const fewShot = fewShotOf(value);
    return {
      name: value.name,
      file,
      placeOf,
      arguments: given,
      about: aboutOf(value),
      caveats: value.caveats ?? [],
      wording,
      builtInLoader,
      access: value.access ?? null,
      mapping: yield* readMapping(context),
      attached: yield* readAttached(context),
      ...(yield* readMetrics(context)),
      ...(yield* readSources(context, fewShot, given.split !== undefined)),
      ...(yield* readPrompt(context)),
      reading: {
        format: value.format ?? null,
        sheet: value.sheet ?? null,
        headerRow: value.header_row ?? null,
        records: value.records ?? null,
      },
      loader:
        loader === undefined || builtInLoader
          ? undefined
          : yield* resolver.findPlugin("loader", loader, placeOf("loader")),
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

/** Builds the benchmark of a stored file, which keeps the name under which a manifest cites it. */
export const readBenchmark = (
  stored: Cited<UserFile | TextFile>,
  given: Arguments,
  resolver: Resolver,
): Effect.Effect<Benchmark, InputError, Notes> =>
  Effect.flatMap(readDefinition(stored), (definition) =>
    buildBenchmark({ ...definition, file: { ...definition.file, cited: stored.cited } }, given, resolver),
  );

/** Builds the benchmark at a location for one combination of arguments. */
export const loadBenchmark = (
  project: Project,
  location: Location,
  given: Arguments,
  paths: Paths = {},
): Effect.Effect<Benchmark, InputError, Notes> =>
  Effect.flatMap(readDefinition(location), (definition) =>
    buildBenchmark(definition, given, projectResolver(project, definition, paths)),
  );
