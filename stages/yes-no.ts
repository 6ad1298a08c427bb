// A jury that answers yes or no, such as to whether two diagnoses are the same. A yes scores 1, and a no scores 0.
import * as Either from "effect/Either";

/** `word` is Titer's own rule. `contains` is CRAFT-MD's and `exact` is AgentClinic's, with their faults. */
export const READINGS = ["word", "contains", "exact"] as const;
export type Reading = (typeof READINGS)[number];

export type YesNo = {
  readonly read: Reading;
  readonly systemPrompt: string | null;
  /** The template of an earlier call, in which the judge picks the answer out of the reply. */
  readonly extractPrompt: string | null;
  /** A reply without this text has given no answer, so it scores 0 and no judge is asked. */
  readonly needs: string | null;
};

/** A rule that can misread a judge is reported with a corrected score beside it. */
export const hasCorrected = (yesNo: Pick<YesNo, "read"> | null | undefined): boolean =>
  (yesNo?.read ?? "word") !== "word";

/** The first word decides. If it is neither yes nor no, the reply must use only one of those words. */
const byWord = (text: string): boolean | undefined => {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const said = words.filter((word) => word === "yes" || word === "no");
  return said[0] !== undefined && (said[0] === words[0] || new Set(said).size === 1) ? said[0] === "yes" : undefined;
};

/** Each gives `undefined` for a reply that says neither, which is an invalid verdict and never a no. */
const RULES: Readonly<Record<Reading, (text: string) => boolean | undefined>> = {
  word: byWord,
  contains: (text: string): boolean | undefined => (/yes|no/i.test(text) ? /yes/i.test(text) : undefined),
  exact: (text: string): boolean | undefined => (byWord(text) === undefined ? undefined : text.toLowerCase() === "yes"),
};

/** Gives the score by the benchmark's rule, and then the corrected score. */
export const readYesNo = (text: string, reading: Reading): Either.Either<number[], string> => {
  const isYes = RULES[reading](text);
  return isYes === undefined
    ? Either.left("neither yes nor no")
    : Either.right([Number(isYes), Number(byWord(text) === true)]);
};
