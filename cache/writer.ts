// This command as one of the store's writers. It has an id and a scratch folder, can tell which other writers are
// alive, and can take the store's lock.
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Option from "effect/Option";
import { attempt } from "../base/attempt.ts";
import { type StoreError, storeWriteError } from "./errors.ts";
import { assertWritable, StoreFolder } from "./folder.ts";
import { holderOf, tryLock, unlock } from "./folder-lock.ts";
import { HEARTBEAT, LOCK, startLiveness } from "./liveness.ts";

export class Writer extends Context.Tag("Writer")<
  Writer,
  {
    /** The command's start time in milliseconds, a dash, and a random part. */
    readonly id: string;
    /** Gives an unused path in this writer's folder, which is deleted when the command ends. */
    readonly scratchFile: () => string;
    /** A writer on another host counts as alive until it has had no heartbeat for `silence` milliseconds. */
    readonly isAlive: (writer: string, silence?: number) => boolean;
    /** Runs the action under the store's lock, which no other command on any host can hold at the same time. */
    readonly exclusively: <A>(action: () => A) => A;
    /** Runs the action only if no other command is using the store, and keeps new ones waiting meanwhile. */
    readonly whenAlone: <A>(action: () => A) => Option.Option<A>;
  }
>() {}

/** A writer this young is never cleaned up, since it may have made its folder and not yet taken its lock. */
const GRACE_MILLIS = 60_000;
/**
 * This is long, because a busy or suspended process misses heartbeats, and a dead writer's scratch files are deleted.
 */
const SILENCE_MILLIS = 15 * 60_000;
const LOCK_WAIT_MILLIS = 120_000;

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true });

const removeScratchIn = (folder: string): void => {
  for (const name of existsSync(folder) ? readdirSync(folder) : [])
    if (name !== LOCK && name !== HEARTBEAT) remove(join(folder, name));
};

const sleepSync = (millis: number): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millis);

export const WriterLive: Layer.Layer<Writer, StoreError, StoreFolder> = Layer.scoped(
  Writer,
  Effect.gen(function* () {
    const folder = yield* StoreFolder;
    const { writers } = folder;
    const id = `${Date.now()}-${randomBytes(6).toString("hex")}`;
    const liveness = yield* Effect.acquireRelease(
      attempt(() => startLiveness(folder, id), storeWriteError),
      ({ stop }) => Effect.ignore(attempt(stop, storeWriteError)),
    );
    const isAlive = (writer: string, silence = SILENCE_MILLIS): boolean => liveness.isAlive(writer, silence);
    const scratchFile = (): string => join(writers, id, randomUUID());
    const others = (): string[] => readdirSync(writers).filter((other) => other !== id);

    const lock = join(folder.overlay ?? folder.root, LOCK);
    const exclusively = <A>(action: () => A): A => {
      const since = performance.now();
      for (let holder = tryLock(lock, id, scratchFile()); holder !== id; holder = tryLock(lock, id, scratchFile())) {
        if (!isAlive(holder)) unlock(lock, holder);
        else if (performance.now() - since < LOCK_WAIT_MILLIS) sleepSync(5 + 20 * Math.random());
        else throw new Error(`another command holds ${lock}; one that died on another host loses it after 15 minutes`);
      }
      try {
        return action();
      } finally {
        unlock(lock, id);
      }
    };

    const whenAlone = <A>(action: () => A): Option.Option<A> =>
      exclusively(() => {
        assertWritable(folder);
        const found = others();
        if (found.some((other) => isAlive(other))) return Option.none();
        // Their lock files stay, since one of them may be just starting and about to take its lock.
        for (const other of found) removeScratchIn(join(writers, other));
        return Option.some(action());
      });

    yield* attempt(() => {
      // Wait for any gc or purge that began before this writer could be seen.
      if (holderOf(lock) !== undefined) exclusively(() => undefined);
    }, storeWriteError);
    // Remove dead writers' folders. Errors are ignored, since another command may be removing the same ones.
    yield* Effect.ignore(
      attempt(() => {
        for (const other of others())
          if (Date.now() - Number.parseInt(other, 10) > GRACE_MILLIS && !isAlive(other)) remove(join(writers, other));
      }, storeWriteError),
    );

    return { id, isAlive, exclusively, whenAlone, scratchFile };
  }),
);
