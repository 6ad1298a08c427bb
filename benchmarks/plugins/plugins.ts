// Finds a project's plug-ins, and looks up what they export. No module is searched for or run until a benchmark or a
// run entry needs something from one.
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import type { Annotator, Loader, Metric, Tool, UncheckedBenchmark } from "../../base/plugin-types.ts";
import { describeParseError } from "../../base/schema-issue.ts";
import { matchingGlob } from "../../base/time-limit.ts";
import { isFile, unreadable, userFile } from "../../base/user-file.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import type { Plugin, PluginKind } from "../../stages/plugin.ts";
import { makePlugin } from "../../stages/plugin.ts";
import { Finite, listOf, mapOf, optional, Text, text } from "../schema/fields.ts";
import type { Folders, PluginModule } from "./module.ts";

export interface PluginTypes {
  readonly loader: Loader;
  readonly metric: Metric;
  readonly annotator: Annotator;
  readonly tool: Tool;
  readonly benchmark: UncheckedBenchmark;
}

const Callable = Schema.declare((value): value is () => unknown => typeof value === "function", {
  description: "a function",
});

const RISING = "the lowest and the highest score, like [0, 1]";
const Range = Schema.Tuple(Finite, Finite)
  .annotations({ description: RISING })
  .pipe(Schema.filter(([lowest, highest]) => lowest < highest, { description: RISING }));

const PluginExports = Schema.Struct({
  loaders: optional(mapOf(Callable)),
  metrics: optional(mapOf(Schema.Struct({ range: optional(Range), score: Callable }))),
  annotators: optional(
    mapOf(Schema.Struct({ criteria: listOf(Text, "a list of one or more names"), prompt: Callable, read: Callable })),
  ),
  tools: optional(
    mapOf(
      Schema.Struct({
        description: Text,
        parameters: optional(mapOf(Schema.Unknown)),
        run: optional(Callable),
        sees: optional(Schema.Array(Text)),
        depends_on: optional(Schema.Array(Text)),
        database: optional(Text),
        now: optional(text('a time like "2025-01-01 00:00:00"', /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/)),
      }).annotations({ parseOptions: { onExcessProperty: "error" } }),
    ),
  ),
  benchmarks: optional(mapOf(mapOf(Schema.Unknown))),
});

const DEFAULT_PATTERN = "plugins/*.{ts,mts,cts,js,mjs,cjs}";
const NOT_PLUGINS = ["**/*.{d,test,spec}.*", "**/node_modules/**"];

export type FindPlugin = <Kind extends PluginKind>(
  kind: Kind,
  name: string,
  place: Place,
) => Effect.Effect<Plugin<PluginTypes[Kind]>, InputError>;

export interface PluginExport<Kind extends keyof PluginTypes> {
  readonly name: string;
  readonly definition: PluginTypes[Kind];
  readonly module: PluginModule;
}

export interface Plugins {
  readonly all: <Kind extends keyof PluginTypes>(kind: Kind) => Effect.Effect<PluginExport<Kind>[], InputError>;
  readonly find: FindPlugin;
}

interface ListedPattern {
  readonly pattern: string;
  readonly place: Place;
}

const modulesIn = (folders: Folders, listed: readonly ListedPattern[]): Effect.Effect<PluginModule[], InputError> =>
  Effect.gen(function* () {
    const { root, cwd } = folders;
    const { default: glob } = yield* Effect.promise(() => import("fast-glob"));
    const matching = (pattern: string): string[] =>
      (isFile(resolve(root, pattern))
        ? [pattern]
        : matchingGlob(pattern, () => glob.sync(pattern, { cwd: root, ignore: NOT_PLUGINS, suppressErrors: true }))
      ).map((relative) => resolve(root, relative));
    const found = yield* attempt(
      () => listed.map(({ pattern }) => matching(pattern)),
      inputErrorOr((cause) => unreadable(userFile(root, cwd), cause)),
    );
    const unmatched = listed.find((_, index) => found[index]?.length === 0);
    if (unmatched)
      return yield* inputError(
        unmatched.place,
        `no file matches ${quoted(unmatched.pattern)}.`,
        "Give its path from the project's folder.",
      );
    const paths = [...new Set([...matching(DEFAULT_PATTERN), ...found.flat()])].sort();
    if (paths.length === 0) return [];
    const { loadModule } = yield* Effect.promise(() => import("./module.ts"));
    return yield* Effect.forEach(paths, (path) =>
      Effect.tap(loadModule(userFile(path, cwd), folders), ({ exports, files }) =>
        Effect.mapError(Schema.decodeUnknown(PluginExports)(exports), (error) => {
          const { path: key, problem, fix } = describeParseError(error);
          return inputError({ file: files[0].shown }, `in ${key.slice(0, 2).join(".")}, ${problem}`, fix);
        }),
      ),
    );
  });

export const pluginsIn = (folders: Folders, listed: readonly ListedPattern[]): Effect.Effect<Plugins> =>
  Effect.map(Effect.cached(modulesIn(folders, listed)), (modules) => {
    const all = <Kind extends keyof PluginTypes>(kind: Kind): Effect.Effect<PluginExport<Kind>[], InputError> =>
      Effect.map(modules, (loaded) =>
        loaded.flatMap((module) =>
          // Their shapes were checked as they loaded.
          Object.entries((module.exports[`${kind}s`] ?? {}) as Record<string, PluginTypes[Kind]>).map(
            ([name, definition]) => ({
              name,
              definition,
              module,
            }),
          ),
        ),
      );

    const find: FindPlugin = (kind, name, place) =>
      Effect.gen(function* () {
        const known = yield* all(kind);
        const [found, duplicate] = known.filter((each) => each.name === name);
        if (found === undefined)
          return yield* inputError(
            place,
            `no plug-in has the ${kind} ${quoted(name)}.`,
            didYouMean(
              name,
              known.map((each) => each.name),
            ) ??
              `Export it in "${kind}s" from a module in plugins/, or from one that titer.yaml lists under "plugins".`,
          );
        const { files, packages } = found.module;
        if (duplicate)
          return yield* inputError(
            place,
            `${files[0].shown} and ${duplicate.module.files[0].shown} both have the ${kind} ${quoted(name)}.`,
            "Rename one.",
          );
        return makePlugin({ kind, name, files, packages }, found.definition);
      });

    return { all, find };
  });
