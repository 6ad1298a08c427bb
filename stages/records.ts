// What the stages hand one another. Each output has one record per instance, in the same order.
// Manifests pin these outputs by digest, so their shapes belong to the manifest's format.
import type { ToolCall, TranscriptTurn } from "../base/plugin-types.ts";
import type { Blob } from "../cache/blobs.ts";
import type { RequestKey } from "../cache/digest.ts";
import type { Records } from "../cache/records.ts";
import type { Attachment, Message, PartOrder } from "../models/protocol.ts";
import type { Reply } from "../models/reply.ts";
import type { Built } from "../pipeline/engine.ts";
import { type DialogueTexts, MODEL } from "./dialogue.ts";

/** A source's node. Its output is the data file itself, or a tar of several. */
export type Downloaded = Built<Blob, { readonly commit: string | null }>;

export interface Instance {
  /** "id0", "id1", … by the row's position among those that are kept, as in HELM. */
  readonly id: string;
  /** Every named column, as typed. */
  readonly fields: Readonly<Record<string, string>>;
  readonly correct: string | null;
  readonly incorrect: readonly string[];
  /** For multiple choice, in the order in which they are shown. `correct` is one of them. */
  readonly options?: readonly string[];
  /** Other answers that are as right as `correct`. */
  readonly also?: readonly string[];
  /** With `multiple_answers`, all the options or labels that must be given. `correct` then lists them as text. */
  readonly right?: readonly string[];
  /** In a perturbed instance, the text that takes the place of the filled template. */
  readonly input?: string;
}

export interface Media {
  readonly id: string;
  readonly parts: readonly Attachment[];
  /** Set if the files go among the prompt's text, as in a Python scenario. */
  readonly order?: PartOrder;
}

export interface Prompt {
  readonly id: string;
  readonly text: string;
  /** Where the instance's own input starts and ends in `text`. A judge is shown that part alone. */
  readonly input: readonly [number, number];
  readonly before?: readonly Message[];
  /** With a dialogue, `text` is the first turn. It is empty if the benchmark has no prompt. */
  readonly dialogue?: DialogueTexts;
}

export interface Options {
  readonly id: string;
  /** Sorted, so that their order says nothing of which is right. */
  readonly options: readonly string[];
}

export interface Exchange {
  readonly request: RequestKey;
  /** Null if the call failed or was held back. */
  readonly reply: Reply | null;
}

/** One turn of an episode. A turn whose text the benchmark gives has no request. */
export interface Turn extends Partial<Exchange> {
  /** As in a `TranscriptTurn`. */
  readonly speaker: string;
  /** What the others hear: the reply without its reasoning, up to any stop sequence. */
  readonly text: string;
  /** Earlier attempts, whose replies were of no use. */
  readonly earlier?: readonly Exchange[];
  /** The model was not shown this turn with the closing question. */
  readonly dropped?: true;
  readonly tool_calls?: readonly ToolCall[];
}

/**
 * How an episode ended. The first three are scored, and `no_answer` means that a turn of the model had no text. In the
 * others the instance is missing: a simulated participant's reply was of no use, or a call has no reply yet.
 */
export const ENDINGS = ["finished", "turn_limit", "no_answer", "failed", "waiting"] as const;
export type Ending = (typeof ENDINGS)[number];

export interface Trial extends Exchange {
  /** An episode's transcript. The trial's own reply is that of the model's last turn. */
  readonly turns?: readonly Turn[];
  readonly ending?: Ending;
  /** The most turns that are still to come in an episode that waits for a reply. */
  readonly unspoken?: number;
  /**
   * Each completion's text up to the first stop sequence. It is present only if a stop sequence shortened one of them.
   */
  readonly answers?: readonly string[];
  /** Earlier attempts, which the server rejected because the prompt was too long for it at that time. */
  readonly earlier?: readonly Exchange[];
}

/** The exchanges of one speaker in a trial. Without `speaker`, they are those of the model under test. */
export const exchangesOf = (trial: Trial, speaker: string = MODEL): Exchange[] =>
  (trial.turns?.filter((turn) => turn.speaker === speaker) ?? [trial]).flatMap(({ earlier = [], request, reply }) =>
    request === undefined ? [] : [...earlier, { request, reply: reply ?? null }],
  );

/** The turns that were spoken, without their requests and replies, as plug-ins and exports get them. */
export const transcriptOf = (turns: readonly Turn[]): TranscriptTurn[] =>
  turns
    .filter(({ reply }) => reply !== null)
    .map(({ speaker, text, dropped, tool_calls }) => ({
      speaker,
      text,
      ...(dropped && { dropped }),
      ...(tool_calls && { tool_calls }),
    }));

/** An episode as `explain`, the page and exports give it. Both fields are absent for a single request. */
export interface EpisodeRecord {
  readonly transcript?: readonly TranscriptTurn[];
  readonly ending?: Ending;
}

export const episodeRecordOf = (trial: Trial | undefined): EpisodeRecord =>
  trial?.turns && trial.ending ? { transcript: transcriptOf(trial.turns), ending: trial.ending } : {};

export const textsOf = (reply: Reply): string[] => [reply, ...(reply.others ?? [])].map(({ text }) => text);

/** What is scored: a text for each completion, and none without a reply. */
export const answersOf = ({ reply, answers }: Trial): readonly string[] => answers ?? (reply ? textsOf(reply) : []);

export interface Replies {
  readonly id: string;
  readonly trials: readonly Trial[];
}

export type Verdict =
  /** The judge's score for each criterion, in the rubric's order. */
  | {
      readonly state: "valid";
      readonly scores: readonly number[];
      /** For a yes or no, the score when it is read by whole words. */
      readonly corrected?: number;
      readonly attempts: readonly Exchange[];
    }
  | { readonly state: "invalid"; readonly fault: string; readonly attempts: readonly Exchange[] }
  /** The judge gave no reply. */
  | { readonly state: "unanswered"; readonly attempts: readonly Exchange[] }
  /** The model's reply was empty or lacked the text that marks an answer, so the judge was not asked. */
  | { readonly state: "blank" }
  /** The model has no reply to judge. */
  | { readonly state: "waiting" };

/** The scores in a verdict that compares two replies. */
export const [LOSS, TIE, WIN] = [0, 0.5, 1];

export interface Verdicts {
  readonly id: string;
  readonly trials: readonly Verdict[];
}

/** Each metric's value for one reply. Null means that the metric does not apply to it. */
export type TrialValues = Readonly<Record<string, number | null>>;

/** The values of the metrics that apply to the reply. */
export const applicable = (values: TrialValues): Record<string, number> =>
  Object.fromEntries(Object.entries(values).filter((entry): entry is [string, number] => entry[1] !== null));

/** The labels of a classification that has clinical measures. `multiple` is true if an instance can have several. */
export type Classes = {
  readonly labels: readonly string[];
  readonly positive: string | null;
  readonly multiple: boolean;
};

export interface Values {
  readonly id: string;
  /** Null for a trial that lacks a reply or a verdict. */
  readonly trials: readonly (TrialValues | null)[];
}

/** The metrics in one output of values, and their range. */
export type Columns = {
  readonly metrics: readonly string[];
  readonly range: Range;
  /** The range of each metric that doesn't share `range`. */
  readonly ranges?: Readonly<Record<string, Range>>;
  /** True if a value may leave the range, while the mean is clipped to it. */
  readonly clips?: boolean;
  /** The metrics whose values are differences within pairs. */
  readonly differences?: readonly string[];
  /** Set for the output that the clinical measures are computed from. */
  readonly classes?: Classes;
};

export interface ValuesNode extends Columns {
  readonly node: Built<Records<Values>>;
}

/**
 * The cluster that an instance belongs to. Instances in one cluster are not independent. Clusters are numbered from 0
 * in order of first appearance, so that this record holds no text.
 */
export interface Membership {
  readonly id: string;
  readonly cluster: number;
}

/** The lowest and the highest value that a metric can take. */
export type Range = readonly [number, number];

/**
 * A confusion matrix. Each row is a correct label, and each column a label that replies gave. The last column counts
 * replies that gave no label.
 */
export type Confusion = readonly (readonly number[])[];

/** The label of the node that holds an attached metric. The graph, the summary and an audit all find it by this. */
export const attachedNode = (metric: string): string => `metric attached ${metric}`;
