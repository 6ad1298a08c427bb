// Works out which sources one run of a benchmark reads: those with the rows to score, the few-shot examples, the media,
// a metric's data, attached scores and the tables of swaps.

import { posix } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import { listed, quoted, suggestion } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import type { Remote } from "../stages/download/source.ts";
import { isRemote, nameOf } from "../stages/download/source.ts";
import type { Benchmark, DataSource, SourceUse } from "../stages/run-spec.ts";
import type { FewShot } from "../stages/task.ts";
import { DEFAULT_SPLIT } from "./arguments.ts";
import { attachedFiles } from "./attached.ts";
import { fewShotOf } from "./mapping.ts";
import { splitsCountedFirst, swapTables } from "./perturbations.ts";
import type { BuildContext, FoundData } from "./resolver.ts";
import type { BenchmarkFile, SourceEntry } from "./schema/benchmark-file.ts";

/** A source as the definition gives it, with the key at which to report an error. */
interface WrittenSource {
  readonly entry: SourceEntry;
  readonly key: KeyPath;
}

const REMOTE_KEYS = ["url", "github", "huggingface", "google_drive", "codalab", "inline"] as const;

/** The keys that only some kinds of source take. */
const KINDS_THAT_TAKE: Readonly<Record<string, readonly string[]>> = {
  path: ["path", "github", "codalab"],
  revision: ["github", "huggingface"],
  config: ["huggingface"],
};

const isWebAddress = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

export const isLocal = (entry: SourceEntry): boolean => REMOTE_KEYS.every((key) => entry[key] === undefined);

/** Where to download a source from. It is `undefined` for a local path and for inline rows. */
export const remoteOf = (entry: SourceEntry, place: Place): Either.Either<Remote | undefined, InputError> => {
  const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
    Either.left(inputError(place, problem, fix));
  const [kind = "path", other] = REMOTE_KEYS.filter((key) => entry[key] !== undefined);
  if (other !== undefined || entry[kind] === undefined)
    return fail(
      "a source needs exactly one place.",
      `Give one of ${listed(["path", ...REMOTE_KEYS])}, and list several sources apart.`,
    );
  const extra = Object.keys(entry).find((key) => KINDS_THAT_TAKE[key]?.includes(kind) === false);
  if (extra !== undefined)
    return fail(`${quoted(extra)} means nothing with ${quoted(kind)}.`, 'Remove it. "files" picks from an archive.');

  const { url, github, huggingface, google_drive, codalab, revision, config, files, split = "" } = entry;
  const path = entry.path?.replace(/^\.?\/+|\/+$/g, "") ?? "";
  if (url !== undefined) {
    const urls = typeof url === "string" ? ([url] as const) : url;
    return urls.every(isWebAddress)
      ? Either.right({ kind: "url", urls })
      : fail('"url" must start with http:// or https://', "Correct the value.");
  }
  if (github !== undefined) return Either.right({ kind: "github", repository: github, revision, path, files });
  if (huggingface !== undefined)
    return Either.right({ kind: "huggingface", repository: huggingface, revision, config, split });
  if (google_drive !== undefined) return Either.right({ kind: "google_drive", id: google_drive });
  return Either.right(codalab === undefined ? undefined : { kind: "codalab", bundle: codalab, path });
};

export const fileNameOf = ({ url, path = "" }: SourceEntry): string =>
  posix.basename(url === undefined ? path.replaceAll("\\", "/") : new URL([url].flat()[0] ?? "").pathname);

/** Whether the rows can depend on what their files are called. */
export const readsNames = ({ format, loader }: BenchmarkFile): boolean => format === "text" || loader !== undefined;

/**
 * The file name that a reader is given, which is part of the cache key. Most readers need only the extension. The rest
 * is then left out, so that renaming a file reruns nothing.
 */
const nameForReading = (entry: SourceEntry, value: BenchmarkFile): string =>
  readsNames(value) || entry.files !== undefined
    ? fileNameOf(entry)
    : `data${/(\.\w+)?(\.gz)?$/i.exec(fileNameOf(entry))?.[0] ?? ""}`;

export const writtenSources = ({ dataset_file, source }: BenchmarkFile): WrittenSource[] => {
  if (dataset_file !== undefined) return [{ entry: { path: dataset_file }, key: ["dataset_file"] }];
  if (source === undefined) return [];
  return "length" in source
    ? source.map((entry, index) => ({ entry, key: ["source", index] }))
    : [{ entry: source, key: ["source"] }];
};

interface PlannedSource extends WrittenSource {
  readonly uses: readonly SourceUse[];
}

/** The sources that a run reads, and what each is for, in the order in which a manifest lists them. */
const plannedSources = (value: BenchmarkFile, split: string | null, fewShot: FewShot | null): PlannedSource[] => {
  const { media, media_source, split_field } = value;
  const splits = [split ?? DEFAULT_SPLIT, ...(fewShot ? [fewShot.split] : [])];
  const planned = writtenSources(value)
    .flatMap(({ entry, key }) =>
      entry.huggingface !== undefined && entry.split === undefined
        ? splits.map((each) => ({ entry: { ...entry, split: each }, key }))
        : [{ entry, key }],
    )
    .map(({ entry, key }): PlannedSource => {
      const holds = (wanted: string | null): boolean => entry.split === undefined || entry.split === wanted;
      const uses: Record<SourceUse, boolean> = {
        rows: holds(split) || holds(value.shares_cap_with ?? split),
        examples: fewShot !== null && holds(fewShot.split) && (entry.split ?? split_field) !== undefined,
        metric: false,
        attached: false,
        swap: false,
        numbering: splitsCountedFirst(value).some((each) => each === entry.split),
        media: holds(split) && media !== undefined && media_source === undefined,
      };
      return { entry, key, uses: (["rows", "examples", "media", "numbering"] as const).filter((use) => uses[use]) };
    });
  const mediaEntry = typeof media_source === "string" ? { path: media_source } : media_source;
  return [
    ...planned.filter(({ uses }) => uses.includes("rows")),
    ...planned.filter(({ uses }) => uses[0] === "examples" || uses[0] === "numbering"),
    ...(mediaEntry ? [{ entry: mediaEntry, key: ["media_source"], uses: ["media" as const] }] : []),
    ...(value.metric_source ? [{ entry: value.metric_source, key: ["metric_source"], uses: ["metric" as const] }] : []),
    ...attachedFiles(value).map((written) => ({ ...written, uses: ["attached" as const] })),
    ...swapTables(value).map((written) => ({ ...written, uses: ["swap" as const] })),
  ];
};

const MEDIA_ENDINGS = "png,jpg,jpeg,gif,webp,heic,heif,wav,mp3,aac,ogg,flac,m4a,mp4,mpeg,mpg,mov,webm,flv,3gp,mkv";
const MEDIA_FILES = `**/*.{${MEDIA_ENDINGS},${MEDIA_ENDINGS.toUpperCase()}}`;

/**
 * Narrows a whole folder to the files that the run may read, since only those should be copied, cited and bundled. A
 * `files` glob that reaches into an archive can't be matched on disk, so it narrows nothing.
 */
const narrowGlob = (
  { origin, ...names }: FoundData,
  files: string | undefined,
  uses: readonly SourceUse[],
): FoundData => {
  const isMediaAlone = uses[0] === "media";
  if (
    origin.kind !== "files" ||
    origin.glob !== "**" ||
    (files === undefined ? !isMediaAlone : /\.(zip|tar|tgz|gz)\//i.test(files))
  )
    return { ...names, origin };
  const picked = files === undefined ? MEDIA_FILES : `${files}?(.gz)`;
  return {
    ...names,
    origin: { ...origin, glob: uses.includes("media") && !isMediaAlone ? `{${picked},${MEDIA_FILES}}` : picked },
  };
};

const INLINE_NAME = "the inline rows";

const inlineData = (text: string): FoundData => ({
  origin: { kind: "inline", text },
  shown: INLINE_NAME,
  cited: INLINE_NAME,
});

export const readSources = (
  { value, placeOf, findData }: Pick<BuildContext, "value" | "placeOf" | "findData">,
  fewShot: FewShot | null,
  splitWasAsked: boolean,
): Effect.Effect<Pick<Benchmark, "sources" | "split" | "otherSplits">, InputError> =>
  Effect.gen(function* () {
    const written = writtenSources(value);
    if (written.length === 0 || (value.dataset_file !== undefined && value.source !== undefined))
      return yield* inputError(
        placeOf("source"),
        written.length === 0 ? '"dataset_file" is missing.' : 'it has both "dataset_file" and "source".',
        written.length === 0 ? 'Add it. For data that is elsewhere, add "source".' : "Keep one.",
      );
    const isSplit = ({ entry }: WrittenSource): boolean =>
      (entry.split ?? entry.huggingface ?? value.split_field) !== undefined;
    const unsplit = written.find((each) => !isSplit(each));
    if (unsplit && (written.some(isSplit) || splitWasAsked || fewShot))
      return yield* inputError(
        placeOf(...unsplit.key),
        "nothing says which split these rows are in.",
        'Give each source a "split", or name the column that says so in "split_field".',
      );
    const split = value.split ?? (unsplit ? null : DEFAULT_SPLIT);
    if (fewShot?.split === split)
      return yield* inputError(
        placeOf("few_shot"),
        `the examples would come from the scored split, ${quoted(split)}, and give its answers away.`,
        "Take them from another.",
      );

    const planned = plannedSources(value, split, fewShot);
    const declared = [...new Set(written.flatMap(({ entry }) => entry.split ?? []))];
    for (const [use, key, wanted] of [
      ["rows", "split", split] as const,
      ["examples", "few_shot", fewShot?.split] as const,
    ])
      if (wanted && !planned.some(({ uses }) => uses.includes(use)))
        return yield* inputError(
          placeOf(key),
          `no source is of the split ${quoted(wanted)}.`,
          suggestion(wanted, declared),
        );

    const sources = yield* Effect.forEach(planned, ({ entry, key, uses }, position) =>
      Effect.gen(function* () {
        const place = placeOf(...key);
        const remote = yield* remoteOf(entry, place);
        const found = remote
          ? { origin: remote, shown: nameOf(remote), cited: nameOf(remote) }
          : entry.inline !== undefined
            ? inlineData(entry.inline)
            : narrowGlob(yield* findData(entry.path ?? "", place, position), entry.files, uses);
        const part = {
          label: position === 0 ? "data" : `data ${position + 1}`,
          name: nameForReading(entry, value),
          files: entry.files ?? null,
          split: entry.split ?? null,
          // Inline rows are text already.
          ...(value.encoding !== undefined && entry.inline === undefined && { encoding: value.encoding }),
        };
        const digest = entry.sha256 && `sha256:${entry.sha256.slice(-64).toLowerCase()}`;
        return { ...found, digest, place, part, uses } satisfies DataSource;
      }),
    );
    return {
      sources: sources as [DataSource, ...DataSource[]],
      split,
      otherSplits: declared.filter((each) => each !== split),
    };
  });

export interface LocalPath {
  readonly written: string;
  readonly place: Place;
}

/** The sources that a run downloads, and the paths of the others. Those are not looked for, so they need not be here. */
export const namedSources = (
  definition: YamlFile<BenchmarkFile>,
  splitWasAsked: boolean,
): Effect.Effect<{ readonly remote: DataSource[]; readonly local: LocalPath[] }, InputError> =>
  Effect.gen(function* () {
    const local: LocalPath[] = [];
    const findData = (written: string, place: Place): Effect.Effect<FoundData> => {
      local.push({ written, place });
      return Effect.succeed(inlineData(""));
    };
    const { sources } = yield* readSources({ ...definition, findData }, fewShotOf(definition.value), splitWasAsked);
    return { remote: sources.filter(isRemote), local };
  });
