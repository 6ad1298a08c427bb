// What the methods say about people's ratings, and about the correction of the jury's scores with them.
import { counted } from "../../base/wording.ts";
import { correctionNote, numberText, statisticText } from "../display.ts";
import type { CorrectedScore, Leaderboard } from "../leaderboard/leaderboard.ts";
import { type Block, citing, type Sentence } from "./document.ts";
import { type Run, spelled } from "./runs.ts";
import { PPI, PPI_TUNED, SHROUT_FLEISS } from "./works.ts";

const resultSentences = (score: CorrectedScore, { model, column }: Run): Sentence[] => {
  const { rated, replies, raters, correlation, between_raters } = score;
  const agreement =
    correlation === null ? "" : `, and the ratings correlated with the jury's at r = ${numberText(correlation, 2)}`;
  return [
    `For ${model} on ${column.title}, ${spelled(raters, "rater")} rated ${rated} of ${counted(replies, "reply", "replies")}${agreement}.`,
    between_raters !== null && `The raters' agreement was ${statisticText(between_raters)}.`,
    correctionNote(score) ?? false,
  ];
};

export const ratingsBlocks = (runs: readonly Run[], { corrections }: Leaderboard): Block[] => {
  if (corrections === undefined) return [];
  const { scores, differences } = corrections;
  const design: Sentence[] = [
    ...(scores.some(({ corrected }) => corrected)
      ? [
          "People rated a random sample of the replies from the first trial, on the jury's criteria. The rating sheet shows neither the model nor the jury's score.",
          citing`We estimated the mean rating that they would have given to all replies by prediction-powered inference${PPI}, with the weight of the jury's scores chosen to minimise the variance${PPI_TUNED}.`,
          "Its 95% interval uses Student's t and allows for any clusters. It reflects the sampling of instances and of rated replies, and not the choice of raters. Ranks and averages use the jury's own scores.",
        ]
      : ["People rated some of the replies, but their ratings did not allow a correction of the jury's scores."]),
    differences.length > 0 && "The corrected difference between two results is paired by instance.",
    scores.some(({ between_raters }) => between_raters) &&
      citing`Several ratings of one reply were averaged, and the raters' agreement is the intraclass correlation ICC(1,1)${SHROUT_FLEISS}.`,
  ];
  const results = runs.flatMap((run) =>
    scores.flatMap((score) => (score.manifest === run.id ? resultSentences(score, run) : [])),
  );
  return [{ paragraph: design }, { paragraph: results }];
};
