// The methods' section on the comparisons in which judges chose between two results' replies.
import * as Effect from "effect/Effect";
import { counted } from "../../base/wording.ts";
import type { Blobs } from "../../cache/blobs.ts";
import { comparedAmong, winsAndLossesOf } from "../../manifests/audit/head-to-head.ts";
import type { AuditError } from "../../manifests/audit/outputs.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { ManifestFile } from "../../manifests/manifest-file.ts";
import { numberText, statisticText } from "../display.ts";
import { citing, type Section, type Sentence } from "./document.ts";
import { listAll } from "./phrases.ts";
import type { Run } from "./runs.ts";
import { MCNEMAR } from "./works.ts";

const DESIGN: readonly Sentence[] = [
  "Judges compared the replies of two results to the same instances, and were not told which model gave which.",
  "Each judge saw a pair in both orders, and voted for a reply only if it preferred that reply both times. Equal votes were a tie. Equal replies were a tie, and an empty or refused reply lost, without being judged.",
  citing`The win rate counts a tie as half a win. Its 95% interval comes from testing wins against losses, with McNemar's exact test${MCNEMAR}, or with a permutation test if instances are clustered.`,
];

const comparisonSentences = (
  manifest: Manifest,
  [first, second]: readonly [Run, Run],
): Effect.Effect<Sentence[], AuditError, Blobs> =>
  Effect.map(winsAndLossesOf(manifest), ({ n, missing, wins, ties, losses, win_rate, ci95, order_changed }) => {
    const judges = listAll(manifest.jury?.judges.map(({ name }) => name) ?? []);
    const nameOf = ({ model, column }: Run): string => `${model} on ${column.title}`;
    return [
      `Judged by ${judges} on ${counted(n, "pair")}, ${nameOf(first)} had ${counted(wins, "win")}, ${counted(ties, "tie")} and ${counted(losses, "loss", "losses")} against ${nameOf(second)}.`,
      win_rate !== null && `Its win rate was ${statisticText({ value: win_rate, ci95 })}.`,
      order_changed.mean !== null && `The order changed ${numberText(100 * order_changed.mean, 1)}% of the verdicts.`,
      missing > 0 && `We left out ${counted(missing, "pair")} with no valid verdict.`,
    ];
  });

export const headToHeadSection = (
  runs: readonly Run[],
  comparisons: readonly ManifestFile[],
): Effect.Effect<Section, AuditError, Blobs> =>
  Effect.gen(function* () {
    const list: Sentence[][] = [];
    for (const { manifest } of comparisons) {
      const compared = comparedAmong(manifest, runs);
      if (compared) list.push(yield* comparisonSentences(manifest, compared));
    }
    return { title: "Head-to-head comparisons", blocks: list.length > 0 ? [{ paragraph: DESIGN }, { list }] : [] };
  });
