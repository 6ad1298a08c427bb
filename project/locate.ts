// Finds the benchmark that an entry means: a file by its path, or else by name a file, a plug-in's or the catalog's.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { parseDocument, stringify } from "yaml";
import { type InputError, inputError, type Place } from "../base/input-error.ts";
import { isJson } from "../base/json.ts";
import { isFile, userFile } from "../base/user-file.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import type { Location } from "../benchmarks/benchmark.ts";
import { similarFile } from "../benchmarks/cited-file.ts";
import { catalogLocation } from "../benchmarks/from-catalog.ts";
import type { Project } from "./project.ts";

interface Named {
  readonly name: string;
  readonly location: Location;
}

const DEEPEST = 4;
const LARGEST_BYTES = 1 << 20;
/** A bundle's copies are under data/sources/. */
const NOT_SEARCHED = ["**/node_modules/**", "results/**", "**/data/sources/**"];

/** Only the name is read, so that a file with a fault is found, and its fault shown. */
const nameIn = (path: string): string | undefined =>
  Either.getOrUndefined(
    Either.try(() => {
      const document = parseDocument(statSync(path).size > LARGEST_BYTES ? "" : readFileSync(path, "utf8"));
      const name = document.get("name");
      return typeof name === "string" && ["dataset_file", "source"].some((key) => document.has(key)) ? name : undefined;
    }),
  );

const inFiles = ({ root, cwd }: Project): Effect.Effect<Named[]> =>
  Effect.map(
    Effect.promise(() => import("fast-glob")),
    ({ default: glob }) =>
      glob
        .sync("**/*.{yaml,yml}", { cwd: root, deep: DEEPEST, ignore: NOT_SEARCHED, suppressErrors: true })
        .sort()
        .map((way) => userFile(resolve(root, way), cwd))
        .flatMap((location) => {
          const name = nameIn(location.path);
          return name === undefined ? [] : [{ name, location }];
        }),
  );

/** A plug-in's benchmark is data, so it is read, cited and bundled as the file that would say the same. */
const inPlugins = ({ plugins }: Project): Effect.Effect<Named[], InputError> =>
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
        const text = stringify({ ...definition, name }, { aliasDuplicateObjects: false });
        return Effect.succeed({
          name,
          location: { path: `${path}#${name}`, shown: `${shown}#${name}`, bytes: Buffer.from(text), text },
        });
      },
    ),
  );

const inCatalog: Effect.Effect<Named[]> = Effect.promise(async () => {
  const { CATALOG } = await import("../benchmarks/catalog/catalog.ts");
  return CATALOG.map((entry) => ({
    name: entry.name,
    get location(): Location {
      return catalogLocation(entry);
    },
  }));
});

/** All that an entry could name in this project. */
export const namedIn = (project: Project): Effect.Effect<Named[]> =>
  Effect.map(Effect.all([inFiles(project), Effect.orElseSucceed(inPlugins(project), () => [])]), (found) =>
    found.flat(),
  );

/** The same for every way of naming one benchmark. */
export const identityOf = (location: Location): string =>
  "text" in location ? location.path : realpathSync(location.path);

export const locate = (
  project: Project,
  typed: string,
  folder: string,
  place: Place,
): Effect.Effect<Location, InputError> =>
  Effect.gen(function* () {
    const file = userFile(resolve(folder, typed), project.cwd);
    if (isFile(file.path)) return file;
    if (/\.ya?ml$/i.test(typed))
      return yield* inputError(
        place,
        `there is no benchmark file ${file.shown}.`,
        similarFile(file.path) ?? "Give the path of a benchmark's YAML file.",
      );
    const files = yield* inFiles(project);
    // A broken plug-in doesn't hold up a benchmark that is a file.
    const isAFile = files.some(({ name }) => name === typed);
    const own = [
      ...files,
      ...(yield* Effect.catchAll(inPlugins(project), (error) => (isAFile ? Effect.succeed([]) : error))),
    ];
    const known = own.some(({ name }) => name === typed) ? own : [...own, ...(yield* inCatalog)];
    const [found, rival] = new Map(
      known.filter(({ name }) => name === typed).map(({ location }) => [identityOf(location), location]),
    ).values();
    if (found && rival)
      return yield* inputError(
        place,
        `${found.shown} and ${rival.shown} are both named ${quoted(typed)}.`,
        "Give one another name.",
      );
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
          `Give a name from "titer list", or a YAML file's path. A model follows a colon, as in NAME:model=baseline/random`,
      ))
    );
  });

/** The benchmark that a log's line names, if it is still there. */
export const relocate = (project: Project, way: string): Effect.Effect<Location | undefined> => {
  const file = userFile(resolve(project.root, way), project.cwd);
  if (isFile(file.path) || !way.includes("#")) return Effect.succeed(isFile(file.path) ? file : undefined);
  return Effect.match(inPlugins(project), {
    onSuccess: (known) => known.find(({ location }) => location.path === file.path)?.location,
    onFailure: () => undefined,
  });
};
