// The types of the data that the site's files give to the page. The data is divided into parts: one for each result,
// and one for each set of prompts or media. `verify` finds each value of an earlier release's data in today's, so these
// types may gain fields, but no field may change, and nor may the places where chunks end.
import type { TranscriptTurn } from "../../base/plugin-types.ts";
import type { Leaderboard, ScoreSummary } from "../leaderboard/leaderboard.ts";

export const DATA_FOLDER = "titer-data";

/** Matches the main file of a part, or one of its chunks. Any other file in the folder is not Titer's. */
export const DATA_FILE = /^([0-9a-f]{12})(?:-\d+|-values)?\.js$/;

export const dataPath = (part: string, chunk?: number | "values"): string =>
  `${DATA_FOLDER}/${part}${chunk === undefined ? "" : `-${chunk}`}.js`;

/** Only `titer serve` has this file. It holds the site's current version. */
export const VERSION_PATH = `${DATA_FOLDER}/version.js`;

/** What `titer serve` adds to the page, so that it can follow the project. */
export interface Live {
  readonly version: string;
  /** Why there is nothing to show. */
  readonly notice?: string;
}

export type Pairs<A = string> = readonly (readonly [string, A])[];

export interface ResultSummary {
  /** The result's short id, which also names its part of the site. */
  readonly part: string;
  readonly access: string | null;
  readonly data: string;
  readonly sample: string;
  readonly trials: number;
  readonly endpoint: string;
  readonly served: readonly string[];
  readonly outcomes: Pairs<number>;
  /** The mean duration of a call in seconds, if it is known. */
  readonly runtime: number | null;
  /** The digests of all the rows and of the sample. In results that share one, an id names the same row. */
  readonly rows: readonly string[];
  /** The part that holds its flipped pairs, if it has perturbations. */
  readonly flips?: string;
}

/**
 * The data inside index.html. All other data is in script files, because a page opened from disk can load nothing else.
 */
export interface Overview {
  readonly board: Leaderboard;
  /** By the id of the result's manifest. */
  readonly results: Readonly<Record<string, ResultSummary>>;
  readonly live?: Live;
}

/** A part with a record for each instance. */
export interface Chunked {
  /** The position of each chunk's first instance. */
  readonly starts: readonly number[];
}

export const FLAGS = { unparsed: 1, cut_short: 2, judges_disagree: 4, no_verdict: 8 } as const;
export type Flag = keyof typeof FLAGS;

/** One metric's value for each instance. */
export interface MetricValues {
  readonly metric: string;
  /** The metric's mean over each instance's trials. */
  readonly values: readonly (number | null)[];
  /** Whether each trial's value is 0 or 1. */
  readonly isBinary: boolean;
  /** The value of a right answer. Null if the values don't mean right or wrong. */
  readonly right: 0 | 1 | null;
}

/**
 * What the page needs to filter and sort a result's instances. Their trials are in the chunks. Its own values are those
 * of the main metric, or of a substitute if the main metric has no value per instance.
 */
export interface InstanceIndex extends Chunked, MetricValues {
  readonly ids: readonly string[];
  /** Every metric that has values. The part's "values" file holds them. */
  readonly metrics: readonly string[];
  readonly flags: readonly number[];
  /** The flags that apply to this result, and so can be used as filters. */
  readonly known: readonly Flag[];
  readonly criteria: readonly string[];
  /** The part whose chunks hold the questions, or why there is no text. */
  readonly text: { readonly questions: string } | "withheld" | "absent";
  /** The part whose chunks hold the images, audio and video, if the site has any for this result. */
  readonly media: string | null;
}

/** `type` is a MIME type, and `data` is in base64. */
export type MediaFile = { readonly type: string; readonly data: string };

export interface MediaIndex extends Chunked {
  /** The MIME types of each instance's files. */
  readonly types: readonly (readonly string[])[];
}

/** Null or empty wherever the result has no such thing, or the site may not show it. */
export interface Templates {
  readonly prompt: string | null;
  readonly judges: string | null;
  /** What each of the judges' dimensions means. */
  readonly definitions: Pairs;
  /** The column that holds each row's checklist. */
  readonly checklist: string | null;
}

export interface Step {
  readonly name: string;
  readonly stage: string;
  /** The positions of the steps whose outputs it reads. */
  readonly from: readonly number[];
  readonly digest: string;
  readonly bytes: number;
}

export interface Provenance {
  /** The exact text of the manifest file. */
  readonly manifest: string;
  /** The benchmark's description and notes. */
  readonly prose: readonly string[];
  readonly inputs: Pairs;
  readonly steps: readonly Step[];
  readonly answers: { readonly metric: string; readonly counts: Pairs<number> } | null;
  readonly confusion: { readonly labels: readonly string[]; readonly counts: readonly (readonly number[])[] } | null;
  readonly groups: Pairs<ScoreSummary>;
  /** The metric of `groups`. The project may have chosen another for the leaderboard. */
  readonly groupMetric: string;
  readonly citation: { readonly methods: string; readonly bibtex: string };
}

export interface ResultData extends Provenance {
  /** Null where the store lacks the values. */
  readonly instances: InstanceIndex | null;
  readonly templates: Templates;
}

export interface Question {
  /** Earlier turns, by role. */
  readonly before: Pairs;
  readonly prompt: string;
  /** With a dialogue, the system prompt of each simulated participant. */
  readonly simulated?: Pairs;
  /** Where the instance's own input starts and ends in the prompt. */
  readonly input: readonly [number, number];
  readonly references: readonly string[];
  /** The row's cells, except for long ones that the prompt or a reference already shows. */
  readonly fields: Pairs;
}

/** A judge's answer for one item of a checklist. */
export interface ShownItem {
  readonly item: string;
  /** Negative for what a reply should not do. */
  readonly points: number;
  readonly met: boolean;
  readonly explanation: string;
}

export interface ShownVerdict {
  readonly judge: string;
  readonly state: string;
  readonly scores: readonly number[];
  readonly fault: string | null;
  readonly replies: readonly string[];
  /** One for each score. */
  readonly explanations?: readonly string[];
  readonly items?: readonly ShownItem[];
  /** Why the call to the judge failed, if that is known. */
  readonly failure?: string;
}

export interface ShownCompletion {
  readonly text: string;
  readonly outcome: string;
  readonly reasoning?: string;
  /** The passages that an application retrieved. */
  readonly context?: readonly string[];
  /** The server's own word for why the reply ended. It is present only if the outcome is not "answered". */
  readonly finish?: string;
}

export interface ShownTrial {
  /** Only an episode has these two. */
  readonly transcript?: readonly TranscriptTurn[];
  readonly ending?: string;
  /** Null where a metric does not apply. */
  readonly values: Pairs<number | null>;
  readonly completions: readonly ShownCompletion[];
  /** The text that was scored, if a stop sequence shortened the reply. */
  readonly scored: readonly string[];
  readonly verdicts: readonly ShownVerdict[];
  /** Why the call to the model failed, if that is known. */
  readonly failure?: string;
}

export interface FlipIndex {
  readonly metric: string;
  readonly perChunk: number;
  /** `score`, `change` and `flips` are the names of each one's scores. */
  readonly perturbations: readonly (Record<"label" | "score" | "change" | "flips", string> & {
    readonly pairs: number;
    readonly firstChunk: number;
  })[];
}

export interface FlipSide {
  readonly value: number | null;
  /** Null where the site may not show text, or the store lacks it. */
  readonly text: Readonly<Record<"prompt" | "reply" | "expected", string>> | null;
}

export interface FlippedPair {
  readonly id: string;
  readonly trial: number;
  readonly original: FlipSide;
  readonly perturbed: FlipSide;
}
