// The commands that show where one result came from: `titer explain` and `titer cite`.
import * as Effect from "effect/Effect";
import { type InstanceDetail, instanceOf } from "../../manifests/audit/instance.ts";
import { type ReplyTrace, traceReplies } from "../../manifests/audit/pinned-replies.ts";
import { type BenchmarkText, benchmarkTextOf, groupsOf } from "../../manifests/audit/stored-text.ts";
import type { CallDates } from "../../manifests/call-dates.ts";
import { participantsOf } from "../../manifests/cited.ts";
import { logsUnder } from "../../manifests/lookup.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import { findResult } from "../../project/find-result.ts";
import type { Project } from "../../project/project.ts";
import { citationOf, type ResultCitation } from "../../report/citation.ts";
import type { Group } from "../../report/types.ts";
import type { Job } from "../in-project.ts";
import { withCallDates } from "./call-dates.ts";

export interface Lineage {
  readonly file: ManifestFile;
  /** What the ledger says about each participant's replies, in the order of `participantsOf`. */
  readonly traces: readonly (ReplyTrace | undefined)[];
  /** For a result in a bundle, which has no ledger: the days of the calls, by the same labels. */
  readonly statedDates?: CallDates;
  /** `prose` and `groups` are empty if the store lacks the text. */
  readonly prose: BenchmarkText;
  readonly groups: readonly Group[];
}

export const explain = (project: Project, id: string): Job<Lineage> =>
  Effect.gen(function* () {
    const file = yield* findResult(project, id);
    const traces = Effect.forEach(participantsOf(file.manifest), (participant) =>
      traceReplies(file.manifest, participant),
    );
    const found = Effect.all({ traces, prose: benchmarkTextOf(file.manifest), groups: groupsOf(file.manifest) });
    return { file, ...(yield* withResultBlobs(project, found)) };
  });

export const explainInstance = (
  project: Project,
  id: string,
  instance: string,
): Job<InstanceDetail & { readonly manifest: string; readonly name: string }> =>
  Effect.gen(function* () {
    const file = yield* findResult(project, id);
    const detail = yield* withResultBlobs(project, instanceOf(file.manifest, instance));
    return { manifest: file.id, name: file.manifest.name, ...detail };
  });

export const cite = (project: Project, id: string): Job<ResultCitation> =>
  Effect.gen(function* () {
    const file = yield* findResult(project, id);
    const dates = (yield* logsUnder(project.results))
      .flat()
      .flatMap(({ manifest, date }) => (manifest === file.id ? [date] : []));
    const [dated] = yield* withCallDates(project, [file]);
    return citationOf({ ...file, ...dated, date: dates.sort()[0] });
  });
