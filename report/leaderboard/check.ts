// Verifies a leaderboard's manifest by computing the leaderboard again from the results that it cites.
import * as Effect from "effect/Effect";
import { counted, quoted } from "../../base/wording.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import type { StoreError } from "../../cache/errors.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import { type Findings, noFindings } from "../../manifests/audit/verification.ts";
import { nodesOf, type OutputKind } from "../../manifests/cited.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { aggregate, leaderboardOf } from "./aggregate.ts";
import { type AggregationFile, aggregationInputsOf, type CitedResult } from "./aggregation.ts";

/** What `verify` can never prove about a leaderboard. */
export const LEADERBOARD_LIMITATION =
  "That the leaderboard's prices, layout, display names and stale marks are right. They are its author's word.";

/** Whether the store holds undamaged copies of a result's per-instance values and of its verdicts. */
export const availableOutputsOf = (
  manifest: Manifest,
): Effect.Effect<Pick<CitedResult, "values" | "verdicts">, StoreError, Blobs> => {
  const has = (...kinds: OutputKind[]): Effect.Effect<boolean, StoreError, Blobs> =>
    allSound(kinds.flatMap((kind) => nodesOf(manifest, kind)).map(({ output }) => output));
  return Effect.all({ values: has("values", "clusters"), verdicts: has("verdicts") });
};

export const compareAggregations = (stated: AggregationFile, derived: AggregationFile, findings: Findings): void => {
  const cited = counted(stated.aggregation.results.length, "result");
  if (stated.id === derived.id)
    findings.proved.push(`The standings of leaderboard ${shortId(stated.id)} follow from the ${cited} that it cites.`);
  else findings.failed.push("The leaderboard is not the one that its results give.");
  if (stated.aggregation.ratings)
    findings.notes.push(
      "Its corrected scores rest on people's ratings. The draw and the correction are repeated here, but who gave the ratings, and that they are as given, is its author's word.",
    );
  // A display name is its author's word, so the reader is told which model is behind each one.
  for (const [model, shown] of Object.entries(stated.aggregation.choices?.display_names ?? {}))
    findings.notes.push(`The leaderboard shows ${model} under the name ${quoted(shown)}.`);
};

/** `files` are the manifests that the leaderboard cites, in the same order. */
export const checkAggregation = (
  stated: AggregationFile,
  files: readonly ManifestFile[],
): Effect.Effect<Findings, AuditError, Blobs> =>
  Effect.gen(function* () {
    const findings = noFindings();
    const inputs = aggregationInputsOf(stated.aggregation);
    if (inputs.results.some(({ name }, index) => name !== files[index]?.manifest.name))
      findings.failed.push("The leaderboard cites a result under another run's name.");
    const found = yield* Effect.forEach(files, ({ manifest }) => availableOutputsOf(manifest));
    const lacks = ({ values, verdicts }: CitedResult, index: number): boolean =>
      (values && !found[index]?.values) || (verdicts && !found[index]?.verdicts);
    if (inputs.results.some(lacks))
      findings.not_proved.push("That the leaderboard follows from its results. That needs their values and verdicts.");
    else {
      const { file } = leaderboardOf(inputs, yield* aggregate(inputs, files), stated.aggregation.titer);
      compareAggregations(stated, file, findings);
    }
    return findings;
  });
