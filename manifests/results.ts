// The project's results/ folder: manifests named by their id, and for each suite a log of them.

import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { attempt } from "../base/attempt.ts";
import { sortedEntries } from "../base/collections.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { isObject, parseJson } from "../base/json.ts";
import { type UserFile, unreadable, unwritable, within } from "../base/user-file.ts";
import { newerFormat } from "../base/versioned.ts";
import { writeDurably } from "../cache/durable-file.ts";
import { type StoreError, storeError } from "../cache/errors.ts";
import type { StoreFolder } from "../cache/folder.ts";
import { keepManifest, manifestName } from "../cache/gc-roots.ts";
import { Index } from "../cache/sqlite-index.ts";
import { CallDates } from "./call-dates.ts";
import { Digest, type Manifest, Score, Status } from "./manifest.ts";
import type { ManifestFile } from "./manifest-file.ts";

/** Each line has its own format, so a log with no withdrawal in it is one that older releases can read. */
const RESULT_FORMAT = 1;
const WITHDRAWAL_FORMAT = 2;
const LOG_NAME = "log.jsonl";

const Timestamp = Schema.String.pipe(Schema.filter((date) => !Number.isNaN(Date.parse(date))));

export const LogLine = Schema.Struct({
  format: Schema.Literal(RESULT_FORMAT),
  date: Timestamp,
  name: Schema.String,
  manifest: Digest,
  status: Status,
  benchmark: Schema.String,
  /** The benchmark's file, from the project's folder. Empty for one of the catalog. */
  file: Schema.String,
  model: Schema.String,
  main_metric: Schema.String,
  score: Score,
  /** The id of the bundle that the result came from. Then `date` is that bundle's, and `file` is empty. */
  imported: Schema.optional(Schema.String),
  /** When the replies were received. Only a tag has this, and an import, which takes it from its bundle. See `loggedDates`. */
  called: Schema.optional(CallDates),
  /** How many replies came from an imported bundle, if the result was made here and rests on any. */
  imported_replies: Schema.optional(Schema.Int),
  /** The project file listed this run when it was logged. It is "resampled" if -m gave a listed run another size. */
  listed: Schema.optional(Schema.Literal(true, "resampled")),
  /** The project file gave all of the run's settings, and no flag overrode one. */
  declared: Schema.optional(Schema.Literal(true)),
  /** The salt of the model's replies, if they have one. */
  salt: Schema.optional(Schema.String),
});
export type LogLine = typeof LogLine.Type & {
  /** A later line took this result out of the suite. The mark is added when the log is read. */
  readonly withdrawn?: true;
};

/** Takes a run out of the suite, until another result is logged for it. */
const Withdrawal = Schema.Struct({
  format: Schema.Literal(WITHDRAWAL_FORMAT),
  date: Timestamp,
  name: Schema.String,
  withdrawn: Schema.Literal(true),
});
type Withdrawal = typeof Withdrawal.Type;

const decodeLine = Schema.decodeUnknownOption(Schema.Union(LogLine, Withdrawal));

const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");

export const suitesIn = (results: UserFile): Effect.Effect<string[], InputError> =>
  attempt(
    () =>
      (existsSync(results.path) ? readdirSync(results.path) : [])
        .filter((name) => existsSync(join(results.path, name, LOG_NAME)))
        .sort(),
    (cause) => unreadable(results, cause),
  );

const parseLog = (text: string, { shown }: UserFile): Either.Either<LogLine[], InputError> => {
  const lines: LogLine[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const content = parseJson(line.trim());
    const format = isObject(content) ? Number(content.format) : 0;
    if (format > WITHDRAWAL_FORMAT) return Either.left(newerFormat(shown, format));
    const decoded = decodeLine(content);
    if (Option.isNone(decoded)) {
      const fix = "Delete the line. After a merge conflict, keep both sides' lines and delete the markers.";
      return Either.left(inputError({ file: shown, line: index + 1 }, "this line is not a logged result.", fix));
    }
    const { value } = decoded;
    if (value.format === RESULT_FORMAT) {
      lines.push(value);
      continue;
    }
    const at = lines.findLastIndex(({ name }) => name === value.name);
    const result = lines[at];
    if (result) lines[at] = { ...result, withdrawn: true };
  }
  return Either.right(lines);
};

/** The logged results, oldest first. */
export const readLog = (suite: UserFile): Effect.Effect<LogLine[], InputError> => {
  const log = within(suite, LOG_NAME);
  return Effect.flatMap(
    attempt(
      () => textOf(log.path),
      (cause) => unreadable(log, cause),
    ),
    (text) => parseLog(text, log),
  );
};

/** The latest result of each run, sorted by name. `readSuite` in project/suite.ts says which of them a suite holds. */
export const standing = (log: readonly LogLine[]): LogLine[] =>
  sortedEntries(Object.fromEntries(log.map((line) => [line.name, line]))).map(([, line]) => line);

/** Adds a manifest to the suite's folder, and to the store so that gc keeps what it cites. */
export const saveManifest = (
  suite: UserFile,
  { id, bytes }: ManifestFile,
): Effect.Effect<void, StoreError, StoreFolder> =>
  Effect.andThen(
    keepManifest(bytes),
    attempt(
      () => {
        mkdirSync(suite.path, { recursive: true });
        const path = join(suite.path, manifestName(id));
        if (textOf(path) !== bytes.toString()) writeDurably(path, bytes);
      },
      storeError(`write to ${suite.shown}`),
    ),
  );

/** What a log line repeats of its manifest. */
export const summaryOf = ({ name, status, benchmark, model, main_metric, scores }: Manifest): object => ({
  name,
  status,
  benchmark: benchmark.name,
  model: model.name,
  main_metric,
  score: scores[main_metric],
});

/** Searches from the end and decodes only a match. Decoding the whole log for each run would take quadratic time. */
const lastLineOf = (name: string, text: string): LogLine | Withdrawal | undefined => {
  const quotedName = JSON.stringify(name);
  for (let at = text.lastIndexOf(quotedName); at > 0; at = text.lastIndexOf(quotedName, at - 1)) {
    const [line = ""] = text.slice(text.lastIndexOf("\n", at) + 1).split("\n", 1);
    const found = Option.getOrUndefined(decodeLine(parseJson(line.trim())));
    if (found?.name === name) return found;
  }
  return undefined;
};

const appendLines = (path: string, text: string, lines: readonly object[]): void => {
  const separator = text === "" || text.endsWith("\n") ? "" : "\n";
  appendFileSync(path, separator + lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
};

type Origin = Pick<LogLine, "date" | "file" | "imported" | "called" | "imported_replies" | "listed" | "declared">;

/**
 * Logs a result, unless it is already its run's latest. The same result is logged again after a withdrawal, if the
 * project file has begun or ceased to list its run, or if `again` is set. `log` is the log as it was read when the
 * command began. If the result was the latest then, the file is not read again, which would be slow for a large study.
 */
export const logResult = (
  suite: UserFile,
  { id, manifest }: ManifestFile,
  { date, ...origin }: Origin,
  { again = false, log = [] }: { readonly again?: boolean | undefined; readonly log?: readonly LogLine[] } = {},
): Effect.Effect<void, StoreError, Index> =>
  Effect.gen(function* () {
    const index = yield* Index;
    const { salt } = manifest.model;
    const line = { format: RESULT_FORMAT, date, manifest: id, ...summaryOf(manifest), ...origin, salt };
    const { path } = within(suite, LOG_NAME);
    const isThisResult = (last: LogLine | Withdrawal | undefined): boolean => {
      if (again || last?.format !== RESULT_FORMAT || last.withdrawn || last.manifest !== id) return false;
      // An import says nothing about the project file, and a result that was imported keeps its mark.
      return last.listed === origin.listed || (last.imported ?? origin.imported) !== undefined;
    };
    if (isThisResult(log.findLast(({ name }) => name === manifest.name))) return;
    const append = (): void => {
      const text = textOf(path);
      if (!isThisResult(lastLineOf(manifest.name, text))) appendLines(path, text, [line]);
    };
    // The store's lock is held, so that two commands that finish the same run together log one line.
    yield* attempt(() => index.exclusively(append), storeError(`write to ${suite.shown}`));
  });

export const logWithdrawals = (
  suite: UserFile,
  names: readonly string[],
  date: string,
): Effect.Effect<void, InputError> => {
  const log = within(suite, LOG_NAME);
  const lines = names.map((name): Withdrawal => ({ format: WITHDRAWAL_FORMAT, date, name, withdrawn: true }));
  return attempt(
    () => appendLines(log.path, textOf(log.path), lines),
    (cause) => unwritable(log, cause),
  );
};
