// What a built-in metric is. As in HELM, one metric computes a family of scores, and asking for one of them brings all.
// To add a metric, call `defineMetric` in a new file and add the result to the list in registry.ts.
import type { Model } from "../../models/model.ts";
import type { Reply } from "../../models/reply.ts";
import type { Edition } from "../edition.ts";
import type { Instance, Prompt, Range, Trial } from "../records.ts";
import type { Tolerance } from "../task.ts";

/** One score, as `titer list --json` gives it. */
export interface MetricDescription {
  readonly name: string;
  /** The heading that it is listed under. */
  readonly group: string;
  /** Which way is better. */
  readonly direction: "higher" | "lower" | "neither";
  /** Null where there is no bound. */
  readonly range: readonly [number | null, number | null];
  readonly description: string;
  /** Why Titer can't compute it, as a sentence or two. */
  readonly unavailable?: string;
}

/** The end of a range that has no limit. Ranges go into cache keys, which are JSON, and JSON has no Infinity. */
export const UNBOUNDED = Number.MAX_VALUE;

/** What is true of each score in a family, unless the score's own description says otherwise. */
interface ScoreDefaults extends Pick<MetricDescription, "group" | "direction"> {
  /** The lowest and the highest value. Confidence intervals are clipped to it. */
  readonly range: Range;
  /** The range that `titer list` shows and the leaderboard rescales by, if that differs from `range`. */
  readonly listedRange?: Range;
}

/** Each score's name, with a sentence that describes it and anything in which it differs from the defaults. */
type ScoreDescriptions<Name extends string = string> = Readonly<
  Record<Name, string | (Partial<ScoreDefaults> & Pick<MetricDescription, "description" | "unavailable">)>
>;

interface Common<Name extends string = string> extends ScoreDefaults {
  /** Manifests store this name as part of the node's label and of the stage's name. */
  readonly name: string;
  /** The scores that it computes for each reply, in the order in which results list them. */
  readonly scores: ScoreDescriptions<Name>;
  /** The names in `scores`. `defineMetric` fills this in. */
  readonly metrics: readonly [Name, ...Name[]];
  /** Scores that follow from those, such as F1 over a whole run. Asking for one also runs this metric. */
  readonly derived?: ScoreDescriptions;
  /** Other metrics that must run too, because a derived score uses their values. */
  readonly requires?: readonly Metric[];
}

export type ScoreValues<Name extends string = string> = Readonly<Record<Name, number>>;

/** Compares the text of a reply with the text of a correct answer. */
export interface ReferenceMetric<Name extends string = string> extends Common<Name> {
  readonly kind: "reference";
  /** White space is already removed from both ends of the reply. */
  readonly score: (reply: string, correct: string) => ScoreValues<Name>;
}

export type GradingSettings = {
  readonly labels: readonly string[] | null;
  readonly tolerance: Tolerance;
  readonly edition: Edition;
};

export interface Grade {
  readonly right: boolean;
  /** The position of the label that the reply gives. */
  readonly label?: number;
}

/** Finds the answer in a reply, and marks it right or wrong. It has exactly one score. */
export interface GradedMetric extends Common {
  readonly kind: "graded";
  /** If set, it is given the benchmark's labels, and its grades are counted in a confusion matrix. */
  readonly needsLabels?: boolean;
  /** Returns `undefined` if the reply holds no answer that can be read. */
  readonly grade: (reply: string, instance: Instance, settings: GradingSettings) => Grade | undefined;
}

export interface InstanceReply {
  readonly instance: Instance;
  /** The instance's own part of the prompt, without instructions or examples. */
  readonly input: string;
  /** White space is already removed from both ends. */
  readonly reply: string;
}

/** An instance metric that has loaded what it needs, such as a database or a model. */
export interface OpenMetric {
  readonly score: (answered: InstanceReply) => ScoreValues | Promise<ScoreValues>;
  readonly close?: () => Promise<void>;
}

/** Needs more than the reply and the correct answer: the row, the prompt, or the benchmark's `metric_source`. */
export interface InstanceMetric extends Common {
  readonly kind: "instance";
  /** The fields that it reads. Titer checks that the data has them before it calls any model. */
  readonly fields?: readonly string[];
  readonly needsSource?: boolean;
  /** Set if it runs a text encoder, which is optional, slow, and not exact to the last digit. */
  readonly needsEncoder?: boolean;
  /** Names its encoder, if that is not BERTScore's. Such a metric loads it itself, and reads only the input and reply. */
  readonly ownModel?: string;
  /** `source` is the path of the stored `metric_source`, or of the encoder's folder. It may throw an `InputError`. */
  readonly open: (source: string | undefined) => OpenMetric | Promise<OpenMetric>;
}

/** What is the same for every instance of a run. */
export type RunConstants = {
  readonly instances: number;
  readonly trials: number;
  readonly examples: number;
  readonly completions: number;
  readonly maxTokens: number;
  readonly energy: number | null;
  readonly co2: number | null;
  readonly edition: Edition;
};

export interface Call {
  readonly instance: Instance;
  readonly prompt: Prompt;
  readonly reply: Reply;
  /** It has the transcript, if the reply ended an episode. */
  readonly trial: Trial;
  /** The first completion, up to any stop sequence. */
  readonly answer: string;
  /** The moderator's rating of each completion that isn't empty. */
  readonly ratings: readonly number[] | undefined;
  readonly run: RunConstants;
}

/** Why a model won't give a value. If it is not `certain`, some servers may give one all the same. */
export interface Obstacle {
  readonly reason: string;
  readonly certain: boolean;
}

/** Measures the call itself, such as the tokens that it used, and so needs no correct answer. */
export interface CallMetric extends Common {
  readonly kind: "call";
  /** The fields that it reads. Titer checks that the data has them before it calls any model. */
  readonly fields?: readonly string[];
  readonly needsModerator?: boolean;
  /** Leaves out any score that this call has no value for. */
  readonly measure: (call: Call) => ScoreValues;
  /** Tells, before any call is made, that a model won't give values. */
  readonly obstacle?: (model: Model, moderator: Model | undefined) => Obstacle | undefined;
  /** Explains a reply without a value, when there was no obstacle. */
  readonly whyMissing?: string;
  /** It is added to every result that has one of these scores. */
  readonly caveat?: string;
}

export type Metric = ReferenceMetric | GradedMetric | InstanceMetric | CallMetric;

export const defineMetric = <Kind extends Metric>(definition: NoInfer<Omit<Kind, "metrics">>): Kind =>
  ({ ...definition, metrics: Object.keys(definition.scores) }) as unknown as Kind;

/** Describes the `_corrected` form of one of HELM's scores. */
export const correctedFormOf = (name: string): string => `${name}, without the fault in HELM's scoring.`;

const boundOrNull = (bound: number): number | null => (Math.abs(bound) === UNBOUNDED ? null : bound);

/** Fills in the defaults, and gives each score as `titer list` shows it. */
export const describeScores = (defaults: ScoreDefaults, scores: ScoreDescriptions): MetricDescription[] =>
  Object.entries(scores).map(([name, score]) => {
    const own = typeof score === "string" ? { description: score } : score;
    const { group, direction, range, listedRange = range, description, unavailable } = { ...defaults, ...own };
    return {
      name,
      group,
      direction,
      range: [boundOrNull(listedRange[0]), boundOrNull(listedRange[1])],
      description,
      ...(unavailable !== undefined && { unavailable }),
    };
  });
