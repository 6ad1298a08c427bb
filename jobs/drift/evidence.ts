// Decides whether fresh replies differ from recorded ones by more than sampling explains.
//
// If the model is unchanged, an instance's recorded reply and its fresh one are two draws from one distribution, so
// swapping them changes no probability. The tests are exact and rest on that alone, so they hold however much the
// model's replies vary, and whatever the metric is.
import { words } from "../../base/python.ts";
import { binomialTail } from "../../base/statistics/distributions.ts";
import { fisherExact } from "../../base/statistics/fisher.ts";
import { SIGNIFICANCE_LEVEL } from "../../base/statistics/paired-test.ts";

/** One instance's reply, as it is scored, and its value of the main metric. */
export interface Answer {
  readonly text: string;
  readonly value: number | undefined;
}

export interface Pair {
  readonly recorded: Answer;
  readonly fresh: Answer;
}

/** A pair whose answers differ, with the answer that the model gave when it was asked once more. */
export interface Repeat extends Pair {
  readonly again: string;
}

/** How many replies came with each value, such as each served name. */
export type Counts = Readonly<Record<string, number>>;

const TESTS_PER_RUN = 2;

/** A paired p-value below this shows at least a trend. */
const TREND = 0.5;

/** BERTScore's last digits vary with the processor. */
const TOLERANCE = 1e-5;

/** With this many replies on each side, two backends that take turns give a clean switch once in 30,000 checks at most. */
const MIN_STEADY_REPLIES = 8;

/** Bonferroni's correction: the chance of any false alarm in one command is shared among all of its tests. */
export const levelFor = (runs: number): number => SIGNIFICANCE_LEVEL / (TESTS_PER_RUN * runs);

/** The fewest answers that must differ before either test can be significant. */
export const fewestDetectable = (level: number): number => Math.ceil(-Math.log2(level));

export const differs = ({ recorded, fresh }: Pair): boolean => recorded.text !== fresh.text;

/**
 * Sampling raises a score as often as it lowers one, which a sign test checks. `p` is two-sided, since a model that
 * improved has changed too.
 *
 * If replies are very random, pairing them helps little, and the recorded values of the `rest` of the run say more. So
 * where those are many and are 0 or 1, the fresh values are compared with them too, and the two tests share the level.
 */
export const scoreTest = (
  pairs: readonly Pair[],
  rest: readonly number[],
): { higher: number; lower: number; p: number } => {
  const changes = pairs.map(({ recorded, fresh }) => (fresh.value ?? Number.NaN) - (recorded.value ?? Number.NaN));
  const higher = changes.filter((change) => change > TOLERANCE).length;
  const lower = changes.filter((change) => change < -TOLERANCE).length;
  const paired = Math.min(1, 2 * binomialTail(Math.max(higher, lower), higher + lower, 0.5));

  const fresh = pairs.flatMap((pair) => pair.fresh.value ?? []);
  const isBinary = [...fresh, ...rest].every((value) => value === 0 || value === 1);
  if (!isBinary || rest.length < fresh.length) return { higher, lower, p: paired };
  // If the pairs show no trend, the sample differed from the rest already when it was recorded.
  const unpaired = paired < TREND ? fisherExact(fresh, rest) : 1;
  return { higher, lower, p: Math.min(1, 2 * Math.min(paired, unpaired)) };
};

/** The share of words that two texts have in common. Equal texts rank above any others. */
const likeness = (first: string, second: string): number => {
  if (first === second) return 2;
  const [own, other] = [new Set(words(first)), new Set(words(second))];
  const shared = [...own].filter((word) => other.has(word)).length;
  return shared / Math.max(1, own.size + other.size - shared);
};

/** An unchanged model's next answer resembles its recorded one as often as its fresh one. A changed model's doesn't. */
export const answerTest = (repeats: readonly Repeat[]): { like_fresh: number; like_recorded: number; p: number } => {
  const leanings = repeats.map(
    ({ recorded, fresh, again }) => likeness(again, fresh.text) - likeness(again, recorded.text),
  );
  const like_fresh = leanings.filter((leaning) => leaning > 0).length;
  const like_recorded = leanings.filter((leaning) => leaning < 0).length;
  return { like_fresh, like_recorded, p: binomialTail(like_fresh, like_fresh + like_recorded, 0.5) };
};

/** The pairs to ask about once more. There are none if the scores show a change already, or too few answers differ. */
export const worthRepeating = <Each extends Pair>(
  pairs: readonly Each[],
  rest: readonly number[],
  level: number,
): Each[] => {
  const differing = pairs.filter(differs);
  return scoreTest(pairs, rest).p <= level || differing.length < fewestDetectable(level) ? [] : differing;
};

/** The values that only fresh replies have. If no recorded reply has a value, there is nothing to compare with. */
export const unseen = (recorded: Counts, fresh: Counts): string[] =>
  Object.keys(recorded).length === 0 ? [] : Object.keys(fresh).filter((value) => !Object.hasOwn(recorded, value));

/**
 * Providers serve one model from several backends, each with its own fingerprint, so a new one proves nothing. It counts
 * only if there is no sign of that: all recorded replies share one fingerprint, and all fresh replies share another.
 */
export const isCleanSwitch = (recorded: Counts, fresh: Counts): boolean =>
  unseen(recorded, fresh).length > 0 &&
  [recorded, fresh].map(Object.values).every(([count, ...others]) => count >= MIN_STEADY_REPLIES && !others.length);
