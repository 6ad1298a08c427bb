// Turns one run's recorded and fresh replies into what `titer drift` reports about it.
import { meanOf } from "../../base/statistics/moments.ts";
import { SIGNIFICANCE_LEVEL } from "../../base/statistics/paired-test.ts";
import { counted, listed, quoted } from "../../base/wording.ts";
import type { Participant } from "../../models/participant.ts";
import {
  answerTest,
  type Counts,
  differs,
  fewestDetectable,
  isCleanSwitch,
  type Pair,
  type Repeat,
  scoreTest,
  unseen,
} from "./evidence.ts";

interface BothSides<A> {
  readonly recorded: A;
  readonly fresh: A;
}

/** What one participant's server said about itself. */
export interface Backend extends Pick<Participant, "role"> {
  readonly name: string;
  readonly served: BothSides<Counts>;
  readonly fingerprints: BothSides<Counts>;
}

export interface Comparison {
  /** The recorded requests that were to be asked again. */
  readonly sampled: number;
  readonly metric: string | undefined;
  readonly pairs: readonly Pair[];
  /** The recorded values of the instances outside the sample. */
  readonly rest: readonly number[];
  /** How many pairs were to be asked about once more. `repeats` has those that got a reply. */
  readonly repeated: number;
  readonly repeats: readonly Repeat[];
  readonly backends: readonly Backend[];
}

export interface Findings {
  /** Only a check that was finished can say "same". */
  readonly status: "same" | "changed" | "unchecked";
  readonly reasons: readonly string[];
  readonly sampled: number;
  readonly compared: number;
  readonly answers: { readonly differing: number } & ReturnType<typeof answerTest>;
  readonly score: ({ readonly metric: string } & BothSides<number> & ReturnType<typeof scoreTest>) | null;
  readonly participants: readonly Backend[];
  readonly caveats: readonly string[];
}

const showP = (p: number): string => (p < 0.0001 ? "p < 0.0001" : `p = ${p.toFixed(4)}`);

const showValues = (values: readonly string[]): string => listed(values.map(quoted));

const scoreOf = ({ metric, pairs, rest }: Comparison): Findings["score"] => {
  const scored = pairs.filter(({ recorded, fresh }) => recorded.value !== undefined && fresh.value !== undefined);
  if (metric === undefined || scored.length === 0) return null;
  const meanOn = (side: keyof Pair): number => meanOf(scored.map((pair) => pair[side].value ?? 0));
  return { metric, recorded: meanOn("recorded"), fresh: meanOn("fresh"), ...scoreTest(scored, rest) };
};

const newValuesNote = (subject: string, { recorded, fresh }: BothSides<Counts>): string[] => {
  const added = unseen(recorded, fresh);
  return added.length > 0
    ? [`${subject} ${showValues(added)}. Its recorded replies have ${showValues(Object.keys(recorded))}.`]
    : [];
};

const fingerprintNotes = (backends: readonly Backend[], areAlarms: boolean): string[] =>
  backends
    .filter(({ fingerprints: { recorded, fresh } }) => isCleanSwitch(recorded, fresh) === areAlarms)
    .flatMap(({ name, fingerprints }) => newValuesNote(`${name} has the fingerprint`, fingerprints));

/** The changes that the servers themselves report. They need no test. */
export const reportedChanges = (backends: readonly Backend[]): string[] => [
  ...backends.flatMap(({ name, served }) => newValuesNote(`${name} is served as`, served)),
  ...fingerprintNotes(backends, true),
];

const gapsIn = ({ sampled, pairs, repeated, repeats }: Comparison): string[] => {
  if (sampled === 0)
    return ['None of its requests, as they are today, has a recorded reply and score here. "titer run" records them.'];
  if (pairs.length < sampled)
    return [`No fresh reply or score came for ${sampled - pairs.length} of ${counted(sampled, "request")}.`];
  return repeats.length < repeated
    ? [`No reply came for ${repeated - repeats.length} of ${counted(repeated, "request")} that had to be repeated.`]
    : [];
};

export const findingsOf = (comparison: Comparison, level: number): Findings => {
  const { sampled, pairs, repeats, backends } = comparison;
  const score = scoreOf(comparison);
  const answers = { differing: pairs.filter(differs).length, ...answerTest(repeats) };
  const [changes, caveats] = [reportedChanges(backends), fingerprintNotes(backends, false)];
  if (caveats.length > 0)
    caveats.push("A new fingerprint may be another backend of the same model, so it is no alarm.");
  if (sampled > 0 && sampled < fewestDetectable(level))
    caveats.push(`With fewer than ${fewestDetectable(level)} requests, no change in answers or scores can be shown.`);

  if (score && score.p <= level)
    changes.push(
      `${score.metric} fell on ${counted(score.lower, "instance")} and rose on ${score.higher} (${showP(score.p)}).` +
        (answers.differing === 0 ? " The answers are the same, so it is their scoring that has changed." : ""),
    );
  if (answers.p <= level)
    changes.push(
      `Asked once more, the model kept to ${counted(answers.like_fresh, "new answer")} and went back to ${answers.like_recorded} (${showP(answers.p)}).`,
    );
  if (changes.length === 0 && Math.min(score?.p ?? 1, answers.p) <= SIGNIFICANCE_LEVEL)
    caveats.push("The difference is suspicious, but too small for an alarm. Check this run alone, with a larger -m.");
  const gaps = gapsIn(comparison);
  return {
    status: changes.length > 0 ? "changed" : gaps.length > 0 ? "unchecked" : "same",
    reasons: [...changes, ...gaps],
    sampled,
    compared: pairs.length,
    answers,
    score,
    participants: backends,
    caveats,
  };
};
