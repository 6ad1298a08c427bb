// Reads, checks and updates titer.lock, which pins the inputs of each run (by suite) and the digest of each remote
// source. The file does not record Titer's version, so an upgrade does not make --locked fail.
import { existsSync, readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import * as Schema from "effect/Schema";
import { attempt, inputErrorOr } from "../base/attempt.ts";
import { sortedEntries } from "../base/collections.ts";
import { type InputError, inputError } from "../base/errors.ts";
import { type UserFile, unreadable } from "../base/user-file.ts";
import { decodeVersioned, prettyJson } from "../base/versioned.ts";
import { listed } from "../base/wording.ts";
import { withShortDigests } from "../cache/digest.ts";
import { writeDurably } from "../cache/durable-file.ts";
import { type StoreError, storeError } from "../cache/errors.ts";
import { Index } from "../cache/sqlite-index.ts";
import { differences, type NamedInputs } from "./inputs.ts";
import { byName } from "./manifest.ts";

const LOCK_FORMAT = 2;

const SourcePin = Schema.Struct({
  digest: Schema.String.pipe(Schema.pattern(/^sha256:[0-9a-f]{64}$/)),
  bytes: Schema.NonNegativeInt,
  commit: Schema.optionalWith(Schema.String.pipe(Schema.pattern(/^[0-9a-f]+$/)), { exact: true }),
});

const Lock = Schema.Struct({
  format: Schema.Literal(1, LOCK_FORMAT),
  suites: byName(byName(byName(Schema.String))),
  sources: Schema.optionalWith(byName(SourcePin), { default: () => ({}) }),
});
type LockContents = Omit<typeof Lock.Type, "format">;
type Suites = LockContents["suites"];
type SourcePins = LockContents["sources"];

/** A lock file that pins no source is written in format 1, so that older releases can read it. */
const formatLock = ({ suites, sources }: LockContents): string =>
  prettyJson(Object.keys(sources).length === 0 ? { format: 1, suites } : { format: LOCK_FORMAT, suites, sources });

/** The inputs of each run, by the run's name. */
type RunPins = Readonly<Record<string, NamedInputs>>;

const parseLockFile = (lock: UserFile): LockContents | undefined => {
  if (!existsSync(lock.path)) return undefined;
  const fix = 'Restore it from git, or delete it: "titer run" writes it again.';
  const decoded = decodeVersioned(readFileSync(lock.path, "utf8"), {
    file: lock.shown,
    format: LOCK_FORMAT,
    schema: Lock,
    damaged: (problem) => inputError({ file: lock.shown }, problem, fix),
  });
  return Either.getOrThrowWith(decoded, (error) => error);
};

const readContents = (lock: UserFile): Effect.Effect<LockContents | undefined, InputError> =>
  attempt(
    () => parseLockFile(lock),
    inputErrorOr((cause) => unreadable(lock, cause)),
  );

export const readLock = (lock: UserFile): Effect.Effect<Suites | undefined, InputError> =>
  Effect.map(readContents(lock), (contents) => contents?.suites);

export const readSourcePins = (lock: UserFile): Effect.Effect<SourcePins, InputError> =>
  Effect.map(readContents(lock), (contents) => contents?.sources ?? {});

const driftOf = (name: string, pinned: NamedInputs | undefined, current: NamedInputs): string[] =>
  pinned === undefined
    ? [`${name} is not pinned`]
    : differences(pinned, current).map(
        ({ name: input, first, second }) =>
          `the ${input} of ${name} is ${second ?? "gone"} (pinned: ${first ?? "none"})`,
      );

/** Fails if the inputs of any run differ from those that the lock file pins. */
export const checkLock = (lock: UserFile, suite: string, pins: RunPins): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    const suites = yield* readLock(lock);
    const place = { file: lock.shown };
    if (suites === undefined)
      return yield* inputError(
        place,
        "--locked needs this file, and there is none.",
        "Run once without --locked, and commit it.",
      );
    const drift = Object.entries(pins).flatMap(([name, inputs]) => driftOf(name, suites[suite]?.[name], inputs));
    if (drift.length > 0) {
      const problem = `suite ${suite} has drifted: ${withShortDigests(listed(drift))}.`;
      return yield* inputError(place, problem, "Undo the change, or run without --locked to pin it.");
    }
  });

const sorted = <A>(record: Readonly<Record<string, A>>): Record<string, A> => Object.fromEntries(sortedEntries(record));

const rewrite = (
  lock: UserFile,
  change: (before: LockContents) => LockContents,
): Effect.Effect<void, StoreError, Index> =>
  Effect.flatMap(Index, (index) =>
    attempt(
      () => {
        const changed = (): string | undefined => {
          const before = parseLockFile(lock) ?? { suites: {}, sources: {} };
          const text = formatLock(change(before));
          return text === formatLock(before) ? undefined : text;
        };
        if (changed() === undefined) return;
        // The file is read again while the store's lock is held, so that concurrent runs keep each other's pins.
        index.exclusively(() => {
          const text = changed();
          if (text !== undefined) writeDurably(lock.path, text);
        });
      },
      storeError(`write ${lock.shown}`),
    ),
  );

export const updateLock = (lock: UserFile, suite: string, pins: RunPins): Effect.Effect<void, StoreError, Index> =>
  rewrite(lock, ({ suites, sources }) => ({
    suites: sorted({ ...suites, [suite]: sorted({ ...suites[suite], ...pins }) }),
    sources,
  }));

export const pinSources = (lock: UserFile, pins: SourcePins): Effect.Effect<void, StoreError, Index> =>
  rewrite(lock, ({ suites, sources }) => ({ suites, sources: sorted({ ...sources, ...pins }) }));
