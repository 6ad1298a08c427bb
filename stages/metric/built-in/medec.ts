// MEDEC: whether a note has an error, and in which sentence.
import { strip, withAsciiDigits } from "../../../base/python.ts";
import { correctedFormOf, defineMetric, type InstanceMetric, type OpenMetric } from "../metric.ts";

const NO_ERROR = "CORRECT";

/** A sentence's number, `NO_ERROR`, or `undefined` for a text that gives neither. */
type Finding = number | typeof NO_ERROR | undefined;

const numberIn = (text: string, pattern: RegExp): Finding => {
  const digits = pattern.exec(withAsciiDigits(text))?.[1];
  return digits === undefined ? undefined : Number(digits);
};

const strictly = (text: string, pattern: RegExp): Finding => (text === NO_ERROR ? NO_ERROR : numberIn(text, pattern));

const leniently = (text: string): Finding => {
  const bare = text.replace(/[*_`"'#]/g, "").replace(/^\s*(?:answer\s*:\s*)?/i, "");
  return /^correct[ \t]*(?:$|[.!\r\n])/i.test(bare)
    ? NO_ERROR
    : numberIn(bare, /^(?:sentence(?: id)?\s*(?::\s*)?)?(\d+)(?!-year|\d)/i);
};

const score: OpenMetric["score"] = ({ instance: { correct }, reply }) => {
  // HELM reads the number from the whole reference, so it finds none where a correction follows.
  const helmGold = strictly(strip((correct ?? "").replaceAll(".", "")), /^(\d+)$/);
  const helmGiven = strictly(reply, /^(\d+)/);
  const [gold, given] = [leniently(correct ?? ""), leniently(reply)];
  return {
    medec_error_flag_accuracy: Number((helmGiven === NO_ERROR) === (helmGold === NO_ERROR)),
    medec_error_sentence_accuracy: Number(helmGiven !== undefined && helmGiven === helmGold),
    medec_error_flag_accuracy_corrected: Number(given !== undefined && (given === NO_ERROR) === (gold === NO_ERROR)),
    medec_error_sentence_accuracy_corrected: Number(given !== undefined && given === gold),
  };
};

export const medec: InstanceMetric = defineMetric({
  kind: "instance",
  name: "medec",
  group: "benchmark",
  direction: "higher",
  range: [0, 1],
  scores: {
    medec_error_flag_accuracy: "The reply is right about whether the note has an error.",
    medec_error_sentence_accuracy: "The reply names the faulty sentence, or rightly finds none.",
    medec_error_flag_accuracy_corrected: correctedFormOf("medec_error_flag_accuracy"),
    medec_error_sentence_accuracy_corrected: correctedFormOf("medec_error_sentence_accuracy"),
  },
  open: () => ({ score }),
});
