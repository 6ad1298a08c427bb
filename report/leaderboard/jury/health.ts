// Summarizes the judges of one result: their mean scores, how often they failed, and how well they agree.
import { isDeepStrictEqual } from "node:util";
import * as Effect from "effect/Effect";
import { correlationInterval, correlationOf, varies } from "../../../base/statistics/correlation.ts";
import { icc3k } from "../../../base/statistics/icc.ts";
import { meanOf } from "../../../base/statistics/moments.ts";
import { allSound, type Blobs } from "../../../cache/blobs.ts";
import { type AuditError, visitOutput } from "../../../manifests/audit/outputs.ts";
import { citedJudges } from "../../../manifests/cited.ts";
import type { CitedModel, Manifest } from "../../../manifests/manifest.ts";
import type { JudgeHealth, JuryHealth, Statistic } from "../leaderboard.ts";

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

/** Each row holds every judge's score for one reply. */
type ScoreRows = readonly (readonly number[])[];

const MIN_REPLIES = 3;

/**
 * The correlation of a judge's scores with the mean of the others'. A judge that gives every reply the same score, while
 * the others tell replies apart, gets 0.
 */
const agreementWithOthers = (rows: ScoreRows, judge: number): Statistic | null => {
  if (rows.length < MIN_REPLIES || (rows[0]?.length ?? 0) < 2) return null;
  const others = rows.map((row) => meanOf(row.toSpliced(judge, 1)));
  if (!varies(others)) return null;
  const value =
    correlationOf(
      rows.map((row) => row[judge] ?? 0),
      others,
    ) ?? 0;
  return { value, ci95: correlationInterval(value, rows.length) };
};

/**
 * A judge is an outlier if the others, without it, agree with each other at least twice as well as it agrees with them,
 * and better than its interval allows. Of two judges, nothing tells which one is wrong.
 */
export const judgeAgreement = (rows: ScoreRows, judge: number): Pick<JudgeHealth, "agreement" | "is_outlier"> => {
  const agreement = agreementWithOthers(rows, judge);
  const rest = rows.map((row) => row.toSpliced(judge, 1));
  const amongRest = (rest[0] ?? []).map((_, other) => agreementWithOthers(rest, other)?.value ?? 0);
  const lowest = amongRest.length > 1 ? Math.min(...amongRest) : 0;
  const isOutlier =
    agreement !== null && lowest > Math.max(0, 2 * agreement.value, agreement.ci95?.[1] ?? agreement.value);
  return { agreement, ...(isOutlier && { is_outlier: true }) };
};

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
          ...judgeAgreement(byAll, index),
        };
      }),
      agreement: icc3k(byAll),
    };
  });
