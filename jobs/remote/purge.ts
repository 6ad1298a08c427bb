// The remote store's part of a purge: deleting a benchmark's objects, and reporting any that remain.
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { Warnings } from "../../base/warnings.ts";
import type { Project } from "../../project/project.ts";
import { benchmarkFolder, contentsIn, purgeName, REMOTE_FORMAT } from "./layout.ts";
import { openRemote, type Remote } from "./open.ts";
import { remoteOf } from "./settings.ts";

/**
 * Writes the purge mark before it deletes anything. The mark keeps colleagues, whose stores still have the replies,
 * from pushing them back.
 */
export const purgeRemote = (remote: Remote, benchmark: string, now: number): Effect.Effect<void, InputError> =>
  Effect.gen(function* () {
    yield* remote.put(purgeName(benchmark, now), `${JSON.stringify({ format: REMOTE_FORMAT })}\n`);
    const listing = yield* remote.list(benchmarkFolder(benchmark));
    // The pattern matches half-written files too.
    const toDelete = listing.filter(({ name }) => /^[\w/-]+\/[0-9a-f]{64}\.segment[\w.-]*$/.test(name));
    yield* Effect.forEach(toDelete, ({ name }) => remote.remove(name), { concurrency: 8, discard: true });
  });

/** Gives a message if the remote store still has the benchmark's replies, or can't be checked. */
export const remainingAtRemote = (project: Project, benchmark: string): Effect.Effect<string[], never, Warnings> =>
  Effect.gen(function* () {
    const remote = yield* openRemote(yield* remoteOf(project), project.env, "read");
    return contentsIn(yield* remote.list(benchmarkFolder(benchmark)), benchmark).objects.length > 0
      ? [`${remote.shown} still has its replies. To delete them for everyone, purge it again with --remote.`]
      : [];
  }).pipe(
    Effect.scoped,
    Effect.catchAll(({ message }) => Effect.succeed([`The remote store may still have its replies. ${message}`])),
  );
