// Summarizes the judges of one result: their mean scores, how often they failed, and how well they agree.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { icc3k } from "../../../base/statistics/icc.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import { allSound, type Blobs } from "../../../cache/blobs.ts";
import { type AuditError, visitOutput } from "../../../manifests/audit/outputs.ts";
import { citedJudges } from "../../../manifests/cited.ts";
import type { CitedModel, Manifest } from "../../../manifests/manifest.ts";
import type { JuryHealth } from "../leaderboard.ts";

const isSameModel = (first: CitedModel, second: CitedModel): boolean =>
  first.name === second.name ||
  (isDeepStrictEqual(first.endpoint, second.endpoint) && first.parameters.model === second.parameters.model);

/**
 * A judge's score for each instance, averaged over criteria and valid trials. It is empty if the store lacks the
 * verdicts.
 */
const scoresBy = (manifest: Manifest, judge: CitedModel): Effect.Effect<Map<string, number>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const scores = new Map<string, number>();
    const node = citedJudges(manifest).find(({ model }) => model.name === judge.name)?.node;
    if (node === undefined || !(yield* allSound([node.output]))) return scores;
    yield* visitOutput(manifest, node, "verdicts", ({ id, trials }) => {
      const given = trials.flatMap((verdict) => (verdict.state === "valid" ? verdict.scores : []));
      if (given.length > 0) scores.set(id, meanOf(given));
    });
    return scores;
  });

/**
 * Null if the result has no jury. Verdicts hold text and so may be withheld. The counts are then still given, since
 * they are in the manifest, but the means and the agreement are null.
 */
export const juryHealthOf = (manifest: Manifest): Effect.Effect<JuryHealth | null, AuditError, Blobs> =>
  Effect.gen(function* () {
    if (manifest.jury === null) return null;
    const { judges } = manifest.jury;
    const scores = yield* Effect.forEach(judges, (judge) => scoresBy(manifest, judge));
    const byAll = [...(scores[0]?.keys() ?? [])]
      .map((id) => scores.map((own) => own.get(id)))
      .filter((row) => row.every((score) => score !== undefined));
    return {
      judges: judges.map((judge, index) => {
        const { valid, invalid, unanswered } = judge.verdicts;
        const [given, asked] = [[...(scores[index]?.values() ?? [])], valid + invalid + unanswered];
        return {
          name: judge.name,
          mean: given.length > 0 ? meanOf(given) : null,
          valid,
          failure_rate: asked > 0 ? (asked - valid) / asked : null,
          judges_itself: isSameModel(judge, manifest.model),
        };
      }),
      agreement: icc3k(byAll),
    };
  });
