// The work of `titer copy`: writes a catalog benchmark as a file of the user's own, with its cited wording filled in.
import { basename, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { Document, visit } from "yaml";
import { inputError } from "../../base/errors.ts";
import { pathFrom, type UserFile, userFile } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { didYouMean, quoted } from "../../base/wording.ts";
import { type Arguments, fillEverywhere, withArguments } from "../../benchmarks/arguments.ts";
import { CATALOG } from "../../benchmarks/catalog/catalog.ts";
import { type CatalogEntry, dataPathHelp } from "../../benchmarks/catalog/entry.ts";
import { catalogLocation, catalogRuns, catalogVariants } from "../../benchmarks/from-catalog.ts";
import { definedInProject } from "../../benchmarks/locate.ts";
import { wordingDigestOf } from "../../benchmarks/prompt-credit.ts";
import type { BenchmarkFile } from "../../benchmarks/schema/benchmark-file.ts";
import { withWording } from "../../benchmarks/wording.ts";
import { checkWording } from "../../project/missing-files.ts";
import type { Project } from "../../project/project.ts";
import { parseRunEntry } from "../../project/run-entry.ts";
import type { Job } from "../in-project.ts";
import { checkNoneExist, writeNewFile } from "../onboard/new-files.ts";
import { portablePath } from "../onboard/source.ts";

export interface Copied {
  /** The copy's name, which no other benchmark has. */
  readonly name: string;
  readonly file: string;
  /** The catalog's benchmark, with the arguments that the copy is fixed to. */
  readonly from: string;
}

const FILE = "benchmark.yaml";

/** Where the copy looks for data that the user brings, if the command didn't say where it is. */
const DATA_BESIDE_FILE = "data";

const asName = (text: string): string => text.replace(/[^\p{L}\p{N}_-]+/gu, "_").replace(/^_|_$/g, "");

const entryText = (name: string, given: Arguments): string =>
  [
    name,
    Object.entries(given)
      .map((pair) => pair.join("="))
      .join(","),
  ]
    .filter(Boolean)
    .join(":");

/** Results are kept by name, so a copy that took a name in use would displace that benchmark's results. */
const freeName = (project: Project, wanted: string): Effect.Effect<string> =>
  Effect.map(definedInProject(project), (own) => {
    const taken = new Set([...CATALOG, ...own].map(({ name }) => name));
    const stem = taken.has(wanted) ? `${wanted.replace(/_copy$/, "")}_copy` : wanted;
    let name = stem;
    for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
    return name;
  });

const headerOf = (from: string, cited: readonly string[], isCredited: boolean): string =>
  [
    `A copy of ${from} from Titer's catalog. Until you edit it, it sends the same requests, and reuses their replies.`,
    ...(cited.length > 0 ? ["Its wording is from these files, whose authors' licence applies to it:"] : []),
    ...cited.map((url) => `  ${url}`),
    ...(isCredited
      ? [
          'Results credit "prompt_source" for as long as the wording has the digest "prompt_sha256".',
          'To credit an edited prompt in your own words, write them in "prompt_source" and remove "prompt_sha256".',
        ]
      : []),
  ]
    .map((line) => `# ${line}\n`)
    .join("");

/** The arguments are already filled in, so the copy declares none. */
const keysOf = (filled: BenchmarkFile, name: string, dataPath: string): BenchmarkFile => {
  const { wording, arguments: declared, display_name, prompt_source, source, ...rest } = filled;
  const keys = {
    ...rest,
    name,
    ...(display_name && { display_name: `${display_name} (${name})` }),
    source: fillEverywhere(source, { data_path: dataPath }),
  };
  if (prompt_source === undefined) return keys;
  return {
    ...keys,
    prompt_source: prompt_source.replace("cited by file and line", "copied unchanged"),
    prompt_sha256: wordingDigestOf(keys),
  };
};

/** Keeps the catalog's order of keys, which starts with the name and what the benchmark is. */
const yamlOf = (keys: BenchmarkFile, order: readonly string[]): string => {
  const rank = (key: string): number => order.indexOf(key === "prompt_sha256" ? "prompt_source" : key) >>> 0;
  const entries = Object.entries(keys).sort(([a], [b]) => rank(a) - rank(b));
  const document = new Document(Object.fromEntries(entries), { aliasDuplicateObjects: false });
  visit(document, {
    Scalar: (_, scalar): void => {
      // A line break around one line of text is part of the prompt, and is only visible in quotes.
      const text = String(scalar.value);
      if (text.includes("\n") && !text.trim().includes("\n")) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: "literal", doubleQuotedAsJSON: true });
};

/** A file has one value for each argument, so the user is told which were chosen for them. */
const warnOfChoices = (entry: CatalogEntry, chosen: Arguments): Job<void> =>
  Effect.forEach(
    Object.entries(chosen),
    ([key, value]) =>
      warn(
        `The copy is of ${key}=${value}. For another, name it, as in "titer copy ${entry.name}:${key}=VALUE". "titer list ${entry.name}" shows the values.`,
      ),
    { discard: true },
  );

export const copy = (project: Project, typed: string, into: string | undefined): Job<Copied> =>
  Effect.gen(function* () {
    const place = { file: typed };
    const { path, arguments: given, ...runSettings } = yield* parseRunEntry(typed, place);
    const entry = CATALOG.find(({ name }) => name === path);
    if (entry === undefined)
      return yield* inputError(
        place,
        `the catalog has no benchmark ${quoted(path)}.`,
        didYouMean(
          path,
          CATALOG.map(({ name }) => name),
        ) ?? 'Give one name from "titer list".',
      );
    if (Object.values(runSettings).some((setting) => setting !== undefined))
      return yield* inputError(
        place,
        "a benchmark file holds no model, sample size or file of judges.",
        'Give only the benchmark\'s own arguments here, and the rest to "titer run".',
      );

    const chosen = Rec.filter(catalogLocation(entry).arguments, (_, key) => !Object.hasOwn(given, key));
    const request = { place, arguments: { ...chosen, ...given }, folder: project.cwd, attached: [] };
    const variants = yield* given.data_path === undefined
      ? catalogVariants(entry, request)
      : catalogRuns(entry, request);
    const { definition, arguments: fixed } = variants[0] as (typeof variants)[number];
    const own = Object.entries(fixed).filter(([key]) => Object.hasOwn(entry.arguments ?? {}, key));
    const usualName = asName([entry.name, ...own.flat(), "copy"].join("_"));
    const name = yield* freeName(project, (into && asName(basename(resolve(project.cwd, into)))) || usualName);
    const folder: UserFile = userFile(
      into === undefined ? resolve(project.root, "benchmarks", name) : resolve(project.cwd, into),
      project.cwd,
    );
    yield* checkNoneExist(folder, [FILE], `Name another folder, like "titer copy ${entry.name} benchmarks/second".`);

    const written = { value: withArguments(definition.value, fixed), placeOf: definition.placeOf };
    yield* checkWording(project, written);
    const { value, wording } = yield* withWording(written, { findWording: project.fetch });
    const dataPath = given.data_path && portablePath(resolve(project.cwd, given.data_path), folder.path, project);
    const keys = keysOf(value, name, dataPath ?? DATA_BESIDE_FILE);
    const from = entryText(entry.name, fixed);
    const header = headerOf(
      from,
      wording.map(({ cited }) => cited),
      keys.prompt_sha256 !== undefined,
    );
    const file = yield* writeNewFile(folder, FILE, header + yamlOf(keys, Object.keys(definition.value)));

    yield* warnOfChoices(entry, chosen);
    if (entry.dataPath && dataPath === undefined)
      yield* warn(
        `No data_path was given, so the copy reads ${pathFrom(project.cwd, resolve(folder.path, DATA_BESIDE_FILE))}. Put the data there, or edit "source". ${dataPathHelp(entry)}`,
      );
    return { name, file: file.shown, from };
  });
