// Reads the probability that a reply gives to the positive label: one that it states, or else that of its tokens.
import { regExpText } from "../../../base/escaping.ts";
import { sumOf } from "../../../base/statistics/moments.ts";
import { ownTurn } from "./own-text.ts";

type Tokens = readonly (readonly [text: string, logprob: number])[];

interface Context {
  readonly labels: readonly string[];
  readonly positive: string;
  /** The label that the reply gives, if it gives exactly one. */
  readonly given: string | undefined;
  readonly tokens: Tokens | undefined;
  /** For each token, the likeliest ones in its place. */
  readonly topLogprobs?: readonly Tokens[] | undefined;
  readonly isTruncated: boolean;
}

/** The probability of one label. The label is `undefined` if it is that of an answer which can't be read. */
interface Claim {
  readonly label: string | undefined;
  readonly probability: number;
}

/** A number that is not part of a longer one, a range or a fraction. */
const NUMBER = String.raw`(?<![\w.,/–-])(?<number>\d*[.,]?\d+(?:e-\d+)?)(?<percent> ?%| percent)?(?![\w%]|[.,]\d| ?(?:[/–-]|to |out of ) ?\d)`;
const CUE = String.raw`(?<![a-z])(?<cue>probability|prob|likelihood|confidence|certainty|p(?=\()|risk(?:[ _]score)?(?="? ?[:=]))(?![a-z])`;

/** "Probability of sepsis: 0.8", `"confidence": 0.8` and "P(yes) = 80%". */
const NAMED = new RegExp(
  String.raw`${CUE}(?<subject>(?:\([^()\n]{0,40}\)|[^\n:=.,;()]){0,60}?)(?:[:=]|\b(?:is|of)\b|(?<=[a-z]) )[\s"'~]{0,8}(?:about |approximately )?${NUMBER}`,
  "gi",
);
/** "80% confident" and "a 20% probability of sepsis". */
const TRAILING = new RegExp(
  String.raw`${NUMBER} (?<cue>probability|confidence(?! interval)|confident|certain|sure)\b(?<subject>[^\n.,;]{0,60})`,
  "gi",
);
/** What is left of a reply like "yes (0.8)" once its label is removed. */
const ALONE = new RegExp(String.raw`^[\s,;:.(|]*?${NUMBER}[\s).]*$`, "i");

const OF_OWN_ANSWER = /confiden|certain|sure|\b(?:my|this|the) answer is (?:correct|right)\b/i;

const wordsOf = (label: string): RegExp =>
  new RegExp(String.raw`(?<![\p{L}\p{N}])${regExpText(label)}(?![\p{L}\p{N}])`, "giu");

const valueIn = ({ groups: { number = "", percent } = {} }: RegExpExecArray): number =>
  Number(number.replace(",", ".")) / (percent ? 100 : 1);

const statedClaims = (answer: string, { labels, positive, given, isTruncated }: Context): Claim[] => {
  const whole = ownTurn(answer).replace(/[*`]/g, "");
  // A number at the very end of a truncated reply may have lost digits.
  const text = isTruncated ? whole.replace(/[\d.,]+$/, "") : whole;
  const longestFirst = labels.toSorted((a, b) => b.length - a.length);
  const claims = [...text.matchAll(NAMED), ...text.matchAll(TRAILING)]
    .filter(({ groups }) => !/^ interval/i.test(groups?.subject ?? ""))
    .sort((a, b) => a.index - b.index)
    .map((match) => {
      const { cue = "", subject = "" } = match.groups ?? {};
      // The digits of "probability (0 to 1)" are not the labels 0 and 1.
      const about = subject.replace(/\([^()]*\d[^()]+\)/g, "");
      const named = longestFirst.find((label) => wordsOf(label).test(about));
      return { label: named ?? (OF_OWN_ANSWER.test(cue + subject) ? given : positive), probability: valueIn(match) };
    });
  if (claims.length > 0) return claims;
  const alone = ALONE.exec(given === undefined ? text : text.replace(wordsOf(given), ""));
  // A whole number on its own is more likely a label than a probability.
  return alone && (alone.groups?.percent || !/^\d+$/.test(alone.groups?.number ?? ""))
    ? [{ label: positive, probability: valueIn(alone) }]
    : [];
};

/** The one label that this text spells, or is the start of. Case and the marks around it don't count. */
const labelStartedBy = (text: string, labels: readonly string[]): string | undefined => {
  const start = text.toLowerCase().replace(/^[\s*_"'`(]+|[\s*_"'`).,:]+$/g, "");
  const fitting = labels.filter((label) => start !== "" && label.toLowerCase().startsWith(start));
  return fitting.length === 1 ? fitting[0] : fitting.find((label) => label.toLowerCase() === start);
};

/**
 * The positive label's share of the probability that went to any label, at the token that decided between them. `from` and
 * `to` are where the reply has its label.
 */
const shareAmongLabels = (context: Context, from: number, to: number): number | undefined => {
  const { labels, positive, given, tokens = [], topLogprobs = [] } = context;
  let [end, written] = [0, ""];
  for (const [position, [token, logprob]] of tokens.entries()) {
    const isInLabel = end < to && end + token.length > from;
    end += token.length;
    if (!isInLabel) continue;
    if (labelStartedBy(written + token, labels) !== given) {
      written += token;
      continue;
    }
    const top = topLogprobs[position] ?? [];
    if (top.length < 2) return undefined;
    const listed: Tokens = top.some(([other]) => other === token) ? top : [...top, [token, logprob]];
    const chances = listed.map(([other, own]) => ({
      label: labelStartedBy(written + other, labels),
      chance: Math.exp(own),
    }));
    // A label that is not listed can't be likelier than the last one that is, nor than all that is left.
    const unlisted = Math.min(
      ...top.map(([, own]) => Math.exp(own)),
      Math.max(0, 1 - sumOf(chances.map(({ chance }) => chance))),
    );
    const chanceOf = (isWanted: (label: string) => boolean): number =>
      sumOf(chances.flatMap(({ label, chance }) => (label !== undefined && isWanted(label) ? chance : []))) || unlisted;
    const [inFavour, against] = [chanceOf((label) => label === positive), chanceOf((label) => label !== positive)];
    return inFavour + against > 0 ? inFavour / (inFavour + against) : undefined;
  }
  return undefined;
};

/** The probability of the tokens that spell the given label: where the reply starts with it, or else where it last has it. */
const tokenClaim = (context: Context): Claim | undefined => {
  const { given, tokens } = context;
  if (given === undefined || tokens === undefined) return undefined;
  const text = tokens.map(([token]) => token).join("");
  const places = [...text.matchAll(wordsOf(given))];
  const place = places.find(({ index }) => !/[\p{L}\p{N}]/u.test(text.slice(0, index))) ?? places.at(-1);
  // A reply may spell its label in another way, such as "non-urgent" for "not urgent". All of its tokens count then.
  const [from, to] = place ? [place.index, place.index + place[0].length] : [0, text.length];
  const share = place && shareAmongLabels(context, from, to);
  if (share !== undefined) return { label: context.positive, probability: share };
  let [end, logprob] = [0, 0];
  for (const [token, own] of tokens) {
    if (end < to && end + token.length > from) logprob += own;
    end += token.length;
  }
  // A server's rounding can put a log-probability just above 0.
  return { label: given, probability: Math.min(1, Math.exp(logprob)) };
};

export const readProbability = (answer: string, context: Context): number | undefined => {
  const stated = statedClaims(answer, context).filter(({ probability }) => probability <= 1);
  const claim = stated.findLast(({ label }) => label === context.positive) ?? stated.at(-1) ?? tokenClaim(context);
  if (claim?.label === undefined) return undefined;
  // What is left of another label's probability is shared equally among the rest.
  const probability =
    claim.label === context.positive ? claim.probability : (1 - claim.probability) / (context.labels.length - 1);
  // Without rounding, 1 - 0.7 would not tie with 0.3.
  return Number(probability.toPrecision(12));
};
