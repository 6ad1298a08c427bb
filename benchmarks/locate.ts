// Finds the benchmark that a run entry means. A path is a file. A name is looked up among the project's benchmark files
// and plug-ins, then in the catalog, and then in Python if the project has one.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { Access } from "../base/access.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { isJson } from "../base/json.ts";
import { isFile, userFile } from "../base/user-file.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import { parseYaml } from "../base/yaml-file.ts";
import type { BenchmarkLocation } from "./definition.ts";
import { similarFile } from "./find-files.ts";
import { catalogLocation } from "./from-catalog.ts";
import type { Plugins } from "./plugins/plugins.ts";

/** The parts of a project in which benchmarks are looked for. */
interface SearchScope {
  readonly root: string;
  readonly cwd: string;
  readonly plugins: Plugins;
  readonly python: { readonly interpreter: string | undefined; readonly onlyLooks?: boolean };
  readonly file:
    | { readonly value: { readonly python_access?: Readonly<Record<string, Access>> | undefined } }
    | undefined;
}

interface NamedLocation {
  readonly name: string;
  readonly location: BenchmarkLocation;
}

const MAX_DEPTH = 4;
const MAX_FILE_BYTES = 8 << 20;
/** A bundle keeps copies of benchmark files under data/sources/, and those are not the project's own. */
const NOT_SEARCHED = ["**/node_modules/**", "results/**", "**/data/sources/**"];

/** Reads only the name, so that a file with an error is still found, and the user then sees that error. */
const nameIn = (path: string): string | undefined =>
  Either.getOrUndefined(
    Either.try(() => {
      const text = statSync(path).size > MAX_FILE_BYTES ? "" : readFileSync(path, "utf8");
      // Parsing is slow, and most large YAML files are not benchmarks.
      const document = parseYaml(/\b(dataset_file|source)\b/.test(text) ? text : "");
      const name = document.get("name");
      return typeof name === "string" && ["dataset_file", "source"].some((key) => document.has(key)) ? name : undefined;
    }),
  );

const inFiles = ({ root, cwd }: SearchScope): Effect.Effect<NamedLocation[]> =>
  Effect.map(
    Effect.promise(() => import("fast-glob")),
    ({ default: glob }) =>
      glob
        .sync("**/*.{yaml,yml}", { cwd: root, deep: MAX_DEPTH, ignore: NOT_SEARCHED, suppressErrors: true })
        .sort()
        .map((relative) => userFile(resolve(root, relative), cwd))
        .flatMap((location) => {
          const name = nameIn(location.path);
          return name === undefined ? [] : [{ name, location }];
        }),
  );

/** A plug-in's benchmark must be plain data, so that it can be cited and bundled as a YAML file. */
const inPlugins = ({ plugins }: SearchScope): Effect.Effect<NamedLocation[], InputError> =>
  Effect.flatMap(plugins.all("benchmark"), (defined) =>
    Effect.forEach(
      defined,
      ({
        name,
        definition,
        module: {
          files: [{ path, shown }],
        },
      }) => {
        if (!isJson(definition))
          return inputError(
            { file: shown },
            `the benchmark ${name} is not plain data.`,
            'Export its functions in "loaders" or "metrics", and name them here.',
          );
        const exported = { ...definition, name };
        return Effect.succeed({ name, location: { path: `${path}#${name}`, shown: `${shown}#${name}`, exported } });
      },
    ),
  );

const inCatalog: Effect.Effect<NamedLocation[]> = Effect.promise(async () => {
  const { CATALOG } = await import("./catalog/catalog.ts");
  return CATALOG.map((entry) => ({ name: entry.name, location: catalogLocation(entry) }));
});

/**
 * The benchmarks that the project's files and plug-ins define. If a plug-in fails to load, only the files are listed.
 */
export const definedInProject = (scope: SearchScope): Effect.Effect<NamedLocation[]> =>
  Effect.map(Effect.all([inFiles(scope), Effect.orElseSucceed(inPlugins(scope), () => [])]), (found) => found.flat());

/** A string that is equal for two locations only if they are the same benchmark, even through a symbolic link. */
export const identityOf = (location: BenchmarkLocation): string => {
  if ("entry" in location) return location.entry.name;
  if ("scenario" in location) return location.scenario;
  return "exported" in location ? location.path : realpathSync(location.path);
};

/** `typed` is a benchmark's name, or a path from `folder`. */
export const locate = (
  scope: SearchScope,
  typed: string,
  folder: string,
  place: Place,
): Effect.Effect<BenchmarkLocation, InputError> =>
  Effect.gen(function* () {
    const file = userFile(resolve(folder, typed), scope.cwd);
    if (isFile(file.path)) return file;
    if (/\.ya?ml$/i.test(typed))
      return yield* inputError(
        place,
        `there is no benchmark file ${file.shown}.`,
        similarFile(file.path) ?? "Give the path of a benchmark's YAML file.",
      );
    const files = yield* inFiles(scope);
    // An error in a plug-in must not stop a benchmark that is defined in a file.
    const isAFile = files.some(({ name }) => name === typed);
    const own = [
      ...files,
      ...(yield* Effect.catchAll(inPlugins(scope), (error) => (isAFile ? Effect.succeed([]) : error))),
    ];
    const known = own.some(({ name }) => name === typed) ? own : [...own, ...(yield* inCatalog)];
    const [found, duplicate] = new Map(
      known.filter(({ name }) => name === typed).map(({ location }) => [identityOf(location), location]),
    ).values();
    if (found && duplicate)
      return yield* inputError(
        place,
        `${found.shown} and ${duplicate.shown} are both named ${quoted(typed)}.`,
        "Give one another name.",
      );
    if (!found && (scope.python.interpreter !== undefined || scope.python.onlyLooks) && /^[\w.-]+$/.test(typed)) {
      const access = new Map(Object.entries(scope.file?.value.python_access ?? {})).get(typed);
      return { path: "", shown: typed, scenario: typed, access };
    }
    return (
      found ??
      (yield* inputError(
        place,
        `there is no benchmark file ${file.shown}, and no benchmark of that name in this project or the catalog.`,
        didYouMean(
          typed,
          known.map(({ name }) => name),
        ) ??
          similarFile(file.path) ??
          `Give a name from "titer list", or a YAML file's path. A run spec in Python needs --python. A model follows a colon, as in NAME:model=baseline/random`,
      ))
    );
  });

/** Finds the file or plug-in benchmark that a line of a suite's log names, if it still exists. */
export const locateLogged = (scope: SearchScope, logged: string): Effect.Effect<BenchmarkLocation | undefined> => {
  const file = userFile(resolve(scope.root, logged), scope.cwd);
  if (isFile(file.path) || !logged.includes("#")) return Effect.succeed(isFile(file.path) ? file : undefined);
  return Effect.match(inPlugins(scope), {
    onSuccess: (known) => known.find(({ location }) => location.path === file.path)?.location,
    onFailure: () => undefined,
  });
};
