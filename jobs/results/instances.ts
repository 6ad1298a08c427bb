// Reads a result's instances for the library, one at a time, with no more than a few batches in memory.

import { PassThrough } from "node:stream";
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { reportProgress } from "../../base/progress.ts";
import { storeLacks } from "../../manifests/audit/outputs.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import { findResult } from "../../project/find-result.ts";
import type { Project } from "../../project/project.ts";
import { accessToday } from "../../report/bundle/select.ts";
import type { InstancesOptions } from "../../report/library-types.ts";
import { type InstanceRecord, instanceRecords, storedDetailOf } from "../../report/records/instances.ts";
import type { Job } from "../in-project.ts";
import { assertControls, executeInProject, OPTIONS } from "../library.ts";

const writeBatches = (project: Project, typed: string, includeText: boolean, batches: PassThrough): Job<object> =>
  Effect.gen(function* () {
    const file = yield* findResult(project, typed);
    const { manifest } = file;
    const mayShowText = includeText || (yield* accessToday(project, file)) === "public";
    const write = Effect.gen(function* () {
      const stored = yield* storedDetailOf(manifest);
      if (stored === "nothing" || (includeText && stored !== "text"))
        return yield* storeLacks(`the ${stored === "nothing" ? "values" : "text"} of ${manifest.name}`);
      let done = 0;
      yield* Stream.runForEach(instanceRecords(manifest, mayShowText && stored === "text"), (batch) => {
        done += batch.length;
        // The write ends only when the reader has room for the batch.
        return Effect.async<void>((resume) => void batches.write(batch, () => resume(Effect.void))).pipe(
          Effect.andThen(reportProgress({ step: "read", subject: manifest.name }, done, manifest.sample.instances)),
        );
      });
    });
    return yield* Effect.as(withResultBlobs(project, write), {});
  });

/** The store is closed by the time the caller's loop ends, whether it ran out, was left early or was aborted. */
export async function* readInstances(typed: string, options: InstancesOptions): AsyncGenerator<InstanceRecord> {
  await assertControls(options);
  const batches = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const left = new AbortController();
  const signal = AbortSignal.any([left.signal, ...(options.signal ? [options.signal] : [])]);
  const job = executeInProject([typed], OPTIONS.instances, { ...options, signal }, (project, { includeText }) =>
    writeBatches(project, typed, includeText === true, batches),
  );
  const ended = Promise.allSettled([job]).then(() => batches.end());
  try {
    for await (const batch of batches as AsyncIterable<InstanceRecord[]>)
      for (const record of batch) {
        signal.throwIfAborted();
        yield record;
      }
    await job;
  } finally {
    left.abort();
    await ended;
  }
}
