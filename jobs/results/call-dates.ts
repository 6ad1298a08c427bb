// Finds the days on which the calls behind some results were made.
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { StoreError } from "../../cache/errors.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { traceReplies } from "../../manifests/audit/pinned-replies.ts";
import { type CallDates, isCalled, type Period, spanOf } from "../../manifests/call-dates.ts";
import { repliersOf } from "../../manifests/cited.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import type { LogLine } from "../../manifests/results.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import type { Project } from "../../project/project.ts";
import type { Job } from "../in-project.ts";

type DateFinder = (manifest: Manifest) => Effect.Effect<CallDates, AuditError, Blobs>;

const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** The period of only some of the replies would be too short, so there is none unless the ledger dates them all. */
const periodInLedger = (manifest: Manifest, label: string): Effect.Effect<Period | undefined, AuditError, Blobs> =>
  Effect.forEach(
    repliersOf(manifest).filter(({ node, model }) => node.node === label && isCalled(model)),
    (participant) => traceReplies(manifest, participant),
  ).pipe(
    Effect.map((traces) =>
      traces.every((trace) => trace && trace.imported + trace.disputed + trace.contradicted + trace.absent === 0)
        ? spanOf(
            traces.flatMap((trace): Period[] =>
              trace?.period ? [[dayOf(trace.period[0]), dayOf(trace.period[1])]] : [],
            ),
          )
        : undefined,
    ),
    Effect.catchTag("InputError", (cause) => new StoreError({ doing: "read the dates of the calls", cause })),
  );

/**
 * The ledger knows only when an imported reply was imported, so the dates that its bundle gave come first. So do those
 * in a tag's `lines`, which are the same in every clone.
 */
export const dateFinder = (project: Project, lines: readonly LogLine[]): Effect.Effect<DateFinder, InputError> =>
  Effect.map(logsUnder(project.results), (logs): DateFinder => {
    const known = new Map<string, Period | undefined>(
      [...logs.flat(), ...lines].flatMap(({ called = {} }) => Object.entries(called)),
    );
    return (manifest) =>
      Effect.gen(function* () {
        const calls: Record<string, Period> = {};
        for (const participant of repliersOf(manifest)) {
          const { node: label, output } = participant.node;
          if (!known.has(output.digest)) known.set(output.digest, yield* periodInLedger(manifest, label));
          const period = known.get(output.digest);
          if (period) calls[label] = period;
        }
        return calls;
      });
  });

export const withCallDates = <Result extends ManifestFile & { readonly line?: LogLine }>(
  project: Project,
  results: readonly Result[],
): Job<(Result & { readonly calls: CallDates })[]> =>
  Effect.flatMap(
    dateFinder(
      project,
      results.flatMap(({ line }) => line ?? []),
    ),
    (find) =>
      withResultBlobs(
        project,
        Effect.forEach(results, (result) => Effect.map(find(result.manifest), (calls) => ({ ...result, calls }))),
      ),
  );
