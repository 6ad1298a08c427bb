// Tags. A tag names the results that a suite held at one moment, and the leaderboard that they gave. Its files are in
// results/<suite>/tagged/, and hold no instance's text. The folder is not called "tags", a name that many people have
// git ignore.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import { type CheckFailed, checkFailed, type InputError, inputError } from "../base/errors.ts";
import { type UserFile, unreadable, unwritable, within } from "../base/user-file.ts";
import { decodeVersioned, prettyJson } from "../base/versioned.ts";
import type { Warnings } from "../base/warnings.ts";
import { listed, quoted } from "../base/wording.ts";
import type { Blobs } from "../cache/blobs.ts";
import { linkIfAbsent, writeDurably } from "../cache/durable-file.ts";
import type { StoreError } from "../cache/errors.ts";
import { manifestName } from "../cache/gc-roots.ts";
import { withScratch } from "../cache/scratch.ts";
import { Digest } from "./manifest.ts";
import { type ManifestFile, readManifest } from "./manifest-file.ts";
import { LogLine, suitesIn } from "./results.ts";
import { listedCandidates } from "./run-names.ts";
import { withSavedValues } from "./saved-values.ts";

export const TAG_FORMAT = 1;

const TagFile = Schema.Struct({
  format: Schema.Literal(TAG_FORMAT),
  date: LogLine.fields.date,
  /** The id of the leaderboard's manifest, which records the marks, prices and other settings of that moment. */
  leaderboard: Digest,
  /** The figures of each result's jury. They are saved because they come from verdicts, which hold text. */
  juries: Schema.Struct({ digest: Digest, bytes: Schema.NonNegativeInt }),
  results: Schema.Array(LogLine),
});

/** A tag's name and suite are those of its file and folder. */
export interface TagName {
  readonly name: string;
  readonly suite: string;
}

export type Tag = TagName & typeof TagFile.Type;

/** What a look-up needs of a project. */
interface ResultsHome {
  readonly results: UserFile;
  /** The project file, which may name the suite that is searched first. */
  readonly file?: { readonly value: { readonly suite?: string | undefined } } | undefined;
}

const NAME_PATTERN = /^[a-z0-9](?:[\w.+-]{0,62}[a-z0-9])?$/i;
/** Windows allows no file with one of these names, and commands would take the endings for paths. */
const RESERVED_NAMES = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|\.(?:json|zip)$/i;

export const checkTagName = (name: string): Effect.Effect<void, InputError> =>
  NAME_PATTERN.test(name) && !RESERVED_NAMES.test(name)
    ? Effect.void
    : inputError(
        {},
        `${quoted(name)} can't be a tag's name.`,
        "Use up to 64 letters, digits and . _ - +, starting and ending with a letter or digit, like v1. It must not end in .json or .zip, or be a name that Windows reserves.",
      );

const tagFolder = (results: UserFile, suite: string): UserFile => within(within(results, suite), "tagged");

export const tagFile = (results: UserFile, { name, suite }: TagName): UserFile =>
  within(tagFolder(results, suite), `${name}.json`);

/** A suite's tags share this folder, so a result that is in several of them is saved once. */
export const valuesFolder = (results: UserFile, suite: string): UserFile => within(tagFolder(results, suite), "values");

/** The tags of every suite. No tag's file is opened. */
export const tagsUnder = (results: UserFile): Effect.Effect<TagName[], InputError> =>
  Effect.flatMap(suitesIn(results), (suites) =>
    attempt(
      () =>
        suites.flatMap((suite) => {
          const { path } = tagFolder(results, suite);
          return (existsSync(path) ? readdirSync(path).sort() : [])
            .map((file) => ({ name: /^(.*)\.json$/.exec(file)?.[1] ?? "", suite }))
            .filter(({ name }) => NAME_PATTERN.test(name));
        }),
      (cause) => unreadable(results, cause),
    ),
  );

export const readTag = (results: UserFile, tag: TagName): Effect.Effect<Tag, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const file = tagFile(results, tag);
    const text = yield* attempt(
      () => readFileSync(file.path, "utf8"),
      (cause) => unreadable(file, cause),
    );
    const damaged = (problem: string): CheckFailed => checkFailed(`${file.shown} is not a valid tag: ${problem}`);
    const content = yield* decodeVersioned(text, { file: file.shown, format: TAG_FORMAT, schema: TagFile, damaged });
    return { ...content, name: tag.name, suite: tag.suite };
  });

/** Never replaces a file, even one that another command wrote a moment ago. Returns whether the tag was written. */
export const writeTag = (results: UserFile, tag: Tag): Effect.Effect<boolean, InputError> => {
  const file = tagFile(results, tag);
  return attempt(
    (): boolean => {
      let isNew = false;
      mkdirSync(tagFolder(results, tag.suite).path, { recursive: true });
      writeDurably(file.path, prettyJson(Schema.encodeSync(TagFile)(tag)), (temporary, path) => {
        isNew = linkIfAbsent(temporary, path);
      });
      return isNew;
    },
    (cause) => unwritable(file, cause),
  );
};

/** Finds a tag in the given suite. With no suite, it looks in the project's own, and then in the others. */
export const findTag = (
  home: ResultsHome,
  name: string,
  suite?: string,
): Effect.Effect<Tag, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const tags = (yield* tagsUnder(home.results)).filter((tag) => suite === undefined || tag.suite === suite);
    const named = tags.filter((tag) => tag.name === name);
    const found =
      named.length === 1 ? named[0] : named.find((tag) => tag.suite === (home.file?.value.suite ?? "default"));
    if (found) return yield* readTag(home.results, found);
    if (named.length > 0)
      return yield* inputError(
        {},
        `the suites ${listed(named.map((tag) => quoted(tag.suite)))} each have a tag ${quoted(name)}.`,
        "Say which with --suite.",
      );
    return yield* inputError(
      {},
      `there is no tag ${quoted(name)} in ${suite === undefined ? home.results.shown : `suite ${quoted(suite)}`}.`,
      tags.length > 0
        ? `It has ${listedCandidates([...new Set(tags.map((tag) => tag.name))])}.`
        : 'It has none. "titer tag NAME" makes one.',
    );
  });

/** Reads the manifest of one of a tag's results. */
export const readTagged = (
  { results }: ResultsHome,
  tag: TagName,
  line: LogLine,
): Effect.Effect<ManifestFile, InputError | CheckFailed> =>
  Effect.gen(function* () {
    const file = within(within(results, tag.suite), manifestName(line.manifest));
    if (!existsSync(file.path))
      return yield* inputError(
        { file: file.shown },
        `it is missing, and the tag ${quoted(tag.name)} cites it for ${line.name}.`,
        "Restore it from version control.",
      );
    const found = yield* readManifest(file);
    if (found.manifest.name === line.name) return found;
    return yield* checkFailed(
      `${tagFile(results, tag).shown} was edited: it cites another run's result for ${line.name}.`,
    );
  });

/** For a job that already has `Blobs`. It can then also read the values that tags keep. */
export const withTaggedValues = <A, E, R>(
  results: UserFile,
  job: Effect.Effect<A, E, R>,
): Effect.Effect<A, E | InputError, Exclude<R, Blobs> | Blobs | Warnings> =>
  Effect.flatMap(suitesIn(results), (suites) =>
    withSavedValues(
      suites.map((suite) => valuesFolder(results, suite)),
      job,
    ),
  );

/** Runs a job that reads results' blobs: from the store if there is one, or else from the values that tags keep. */
export const withResultBlobs = <A, E, R>(
  { store, results }: { readonly store: string; readonly results: UserFile },
  job: Effect.Effect<A, E, R | Blobs>,
): Effect.Effect<A, E | InputError | StoreError, Exclude<R, Blobs> | Warnings> =>
  withScratch(store, withTaggedValues(results, job)) as Effect.Effect<
    A,
    E | InputError | StoreError,
    Exclude<R, Blobs> | Warnings
  >;
