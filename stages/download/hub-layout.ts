// Which files of a Hugging Face dataset make up each config and split, by the rules of the `datasets` library.
import { posix } from "node:path";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import picomatch from "picomatch";
import { parse } from "yaml";
import { type CallFailed, fatalFailure } from "../../base/http/failure.ts";
import { matchingGlob } from "../../base/time-limit.ts";

export type Splits = ReadonlyMap<string, readonly string[]>;

export interface Config {
  readonly name: string;
  readonly isDefault: boolean;
  readonly splits: Splits;
}

const Patterns = Schema.Union(Schema.String, Schema.Array(Schema.String));
const DeclaredConfig = Schema.Struct({
  config_name: Schema.String,
  default: Schema.optional(Schema.String),
  data_dir: Schema.optional(Schema.String),
  data_files: Schema.optional(
    Schema.Union(Patterns, Schema.Array(Schema.Struct({ split: Schema.String, path: Patterns }))),
  ),
});
type DeclaredConfig = typeof DeclaredConfig.Type;
const Header = Schema.NullOr(
  Schema.Struct({ configs: Schema.optional(Schema.Array(Schema.Union(DeclaredConfig, Schema.String))) }),
);

const KEYWORDS: readonly (readonly [string, ...string[]])[] = [
  ["train", "training"],
  ["validation", "valid", "dev", "val"],
  ["test", "testing", "eval", "evaluation"],
];
const METADATA = /^(README\.md|config\.json|dataset_(infos?|dict)\.json|dummy_data\.zip)$/;
/** If two formats have equally many files, the earlier one is chosen. */
const FORMATS = ["parquet", "arrow", "jsonl?|ndjson", "csv", "tsv", "txt", "xml", "xlsx"].map(
  (suffix) => new RegExp(`\\.(${suffix})(\\.[^/]+)?$`, "i"),
);
const ARCHIVE = /\.(zip|tar|tgz|tar\.gz)$/i;
const CONVERTED = /^([^/]+)\/(?:partial-)?([^/]+?)(?:-part\d+)?\/\d{4,}\.parquet$/;

/** The configs that a data set's README declares in its YAML header. */
export const declaredIn = (readme: string): Either.Either<readonly DeclaredConfig[], CallFailed> =>
  Either.try({
    try: () => {
      const header = /^\s*---[ \t]*\r?\n(.*?)\r?\n---/s.exec(readme)?.[1] ?? "";
      // Every value is read as text, since a config may be called 1.10.
      const content: unknown = parse(header, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });
      // Older READMEs list only the configs' names, which say nothing about files.
      return (Schema.decodeUnknownSync(Header)(content)?.configs ?? []).filter((each) => typeof each !== "string");
    },
    catch: () => fatalFailure('the "configs" in its README can\'t be read', 'Give a data file\'s address as "url"'),
  });

const byKey = (pairs: readonly (readonly [string, string])[]): Map<string, string[]> => {
  const groups = new Map(pairs.map(([key]) => [key, [] as string[]]));
  for (const [key, value] of pairs) groups.get(key)?.push(value);
  return groups;
};

const isData = (path: string): boolean =>
  !METADATA.test(posix.basename(path)) &&
  !/(^|\/)(\.|__[^/]*\/)/.test(path) &&
  [...FORMATS, ARCHIVE].some((format) => format.test(path));

/** A split is read in one format, so that a copy in another, or a note beside it, adds no rows. */
const inOneFormat = (paths: readonly string[]): string[] => {
  const [most = []] = FORMATS.map((format) => paths.filter((path) => format.test(path))).sort(
    (a, b) => b.length - a.length,
  );
  return [...new Set([...most, ...paths.filter((path) => ARCHIVE.test(path))])];
};

const byKeyword = (paths: readonly string[], pattern: (words: string) => string): [string, string][] =>
  KEYWORDS.flatMap((words) => {
    const matcher = new RegExp(`(^|[-._ 0-9/])${pattern(`(${words.join("|")})`)}`);
    return paths.filter((path) => matcher.test(path)).map((path): [string, string] => [words[0], path]);
  });

/** The first rule that finds a file decides: shards, folder names, file names, then everything as "train". */
const inferred = (all: readonly string[], folder: string): Splits => {
  const paths = all.filter((path) => path.startsWith(folder) && isData(path)).map((path) => path.slice(folder.length));
  const pairs = [
    paths.flatMap((path): [string, string][] => {
      const split = /^data\/([^/]+)-\d{5}-of-\d{5}[^/]*\.[^/]*$/.exec(path)?.[1];
      return split === undefined ? [] : [[split, path]];
    }),
    byKeyword(paths, (words) => `${words}([-._ 0-9][^/]*)?/`),
    byKeyword(paths, (words) => `${words}[-._ 0-9][^/]*$`),
    paths.map((path): [string, string] => ["train", path]),
  ].find(({ length }) => length > 0);
  return new Map([...byKey(pairs ?? [])].map(([split, own]) => [split, inOneFormat(own).map((path) => folder + path)]));
};

/** Gives no files if any pattern matches nothing, so that part of a split is never mistaken for the whole. */
const matching = (paths: readonly string[], folder: string, patterns: typeof Patterns.Type): string[] => {
  const found = [patterns].flat().map((pattern) => {
    const glob = posix.join(folder, pattern);
    if (paths.includes(glob)) return [glob];
    const matches = picomatch(glob, { nobrace: true, noextglob: true, nonegate: true });
    return inOneFormat(matchingGlob(glob, () => paths.filter((path) => isData(path) && matches(path))));
  });
  return found.some(({ length }) => length === 0) ? [] : [...new Set(found.flat())];
};

const splitsOf = (paths: readonly string[], { data_dir, data_files }: DeclaredConfig): Splits => {
  const folder = posix.join("/", data_dir ?? "", "/").slice(1);
  if (data_files === undefined) return inferred(paths, folder);
  if (Schema.is(Patterns)(data_files)) return new Map([["train", matching(paths, folder, data_files)]]);
  return new Map(data_files.map(({ split, path }) => [split, matching(paths, folder, path)]));
};

export const configsOf = (paths: readonly string[], declared: readonly DeclaredConfig[]): Config[] =>
  (declared.length > 0 ? declared : [{ config_name: "default" }]).map((config: DeclaredConfig, _, { length }) => ({
    name: config.config_name,
    isDefault: length === 1 || config.config_name === "default" || /^(true|yes)$/i.test(config.default ?? ""),
    splits: splitsOf(paths, config),
  }));

/**
 * The Hub's conversion to Parquet is laid out as config/split/0000.parquet, with no README. This gives `undefined` for
 * any other layout.
 */
export const convertedConfigs = (paths: readonly string[]): Config[] | undefined => {
  const data = paths.filter(isData);
  if (paths.includes("README.md") || data.length === 0 || !data.every((path) => CONVERTED.test(path))) return undefined;
  const by = (own: readonly string[], part: string): Map<string, string[]> =>
    byKey(own.map((path) => [path.replace(CONVERTED, part), path]));
  return [...by(data, "$1")].map(([name, own], _, { length }) => ({
    name,
    isDefault: length === 1 || name === "default",
    splits: by(own, "$2"),
  }));
};

/** The Hub stops converting after a few gigabytes, and then starts the name of the split's folder with "partial-". */
export const isPartialConversion = (path: string): boolean => CONVERTED.test(path) && /^[^/]+\/partial-/.test(path);

/** Finds a split by its exact name, or else by a synonym such as "dev" for "validation". */
export const splitCalled = (splits: Splits, name: string): readonly string[] | undefined => {
  const aliases = KEYWORDS.find((words) => words.includes(name)) ?? [];
  return [name, ...aliases].map((each) => splits.get(each)).find((files) => files !== undefined);
};
