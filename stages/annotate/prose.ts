// What a judge's sentences say about the verdict beside them: that it is an example, that it is final, or that the
// score is another one.
import type { Range } from "../records.ts";

const SENTENCE_START = String.raw`(?:^|[.!?\n(}>] ?)`;
const LEAD_LENGTH = 200;

/** Makes a test for the words that come just before an object. */
const introducedBy = (...phrases: readonly string[]): ((text: string, start: number) => boolean) => {
  const lead = new RegExp(`(?:${phrases.join("|")})\\s*(?:\`\`\`\\w*\\s*)?$`, "i");
  return (text, start) => lead.test(text.slice(Math.max(0, start - LEAD_LENGTH), start).replace(/[*#]/g, ""));
};

/** The phrases are few, because a real verdict that matches one is paid for again. */
export const isExample: (text: string, start: number) => boolean = introducedBy(
  String.raw`\b(?:perfect|ideal|flawless|better|correct|good|bad) \w+ (?:would|might|could) (?:have )?(?:get|got|score|receive|earn|deserve|look|be (?:scored|rated|given)|be(?=:?\s*$))[^.{}\n]{0,20}`,
  `${SENTENCE_START}(?:(?:for |an )?example(?: output| verdict)?|e\\.g\\.|(?:first |initial |my )?draft)[:,]?`,
  // "If it had the dose" imagines another reply, but "If it is judged strictly" is about this one.
  String.raw`${SENTENCE_START}(?:had|if) (?:it|the \w+)\b(?! is\b| (?:was|were) (?:judged|compared|scored|rated|graded))[^.{}\n]{0,100}\bwould\b[^.{}\n]{0,30}`,
);

/** Whether the judge repeats the format that it was asked for. This counts only if another verdict follows. */
export const isFormat: (text: string, start: number) => boolean = introducedBy(
  "<rubric_criteria>",
  `${SENTENCE_START}(?:the )?(?:\\w+ (?<!in ))?(?:format|template|schema|rubric)(?: is)?:?`,
);

export const isCalledFinal: (text: string, start: number) => boolean = introducedBy(
  `${SENTENCE_START}\\s*(?:(?:so|but|now),? )?(?:here is |here's )?(?:(?:the |my )?(?:final|revised|corrected|updated|actual)|my|mine)` +
    "(?: (?:verdict|answer|scores?|rating|evaluation|assessment|output|json))?(?: is)?:?",
  `${SENTENCE_START}(?:on reflection|on second thoughts?|correction)[:,]?`,
);

const GIVES_SCORE =
  /\b(?:scor(?:e|ing)|rat(?:e|ing)|giv(?:e|ing)|award|deserves|make|(?:lower|rais|reduc|revis|chang|adjust|downgrad|upgrad)\w*)\b.{0,40}?\b(?:to|an?|is|of|be|as|at|it|that) (\d+(?:\.\d+)?)(?=$|[.,;!)](?!\d)| ?\/| (?:out of|because|since|as|for|instead|given|due|on)\b)/gi;
/** A sentence about what another reply would score, or about a sum of the scores. */
const OTHER_SCORE =
  /\b(?:(?<!\bI )(?:would|could)|would have|if|had|not|average|mean|total|overall score|scale)\b|n't\b/i;

export const isWithin = (score: string, [lowest, highest]: Range): boolean =>
  Number(score) >= lowest && Number(score) <= highest;

/** The scores in sentences like "I lower the score to 2". They are never read, but they cast doubt on a different one. */
export const scoresInProse = (text: string, scale: Range): { readonly sentence: string; readonly score: string }[] =>
  text
    .replaceAll("*", "")
    .split(/[.!?;] |\n/)
    .filter((sentence) => !OTHER_SCORE.test(sentence))
    .flatMap((sentence) =>
      [...sentence.matchAll(GIVES_SCORE)].map(([, score]) => ({ sentence, score: String(Number(score)) })),
    )
    .filter(({ score }) => isWithin(score, scale));
