// The types of the data that the site's files give to the page. The page and its data are always written together, so
// these types need no version. The data is divided into parts: one for each result, and one for each set of prompts.
import type { Leaderboard, ScoreSummary } from "../leaderboard/leaderboard.ts";

export const DATA_FOLDER = "titer-data";

/** Matches the main file of a part, or one of its chunks. Any other file in the folder is not Titer's. */
export const DATA_FILE = /^([0-9a-f]{12})(?:-\d+)?\.js$/;

export const dataPath = (part: string, chunk?: number): string =>
  `${DATA_FOLDER}/${part}${chunk === undefined ? "" : `-${chunk}`}.js`;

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
}

/**
 * The data inside index.html. All other data is in script files, because a page opened from disk can load nothing else.
 */
export interface Overview {
  readonly board: Leaderboard;
  /** By the id of the result's manifest. */
  readonly results: Readonly<Record<string, ResultSummary>>;
}

/** A part with a record for each instance. */
export interface Chunked {
  /** The position of each chunk's first instance. */
  readonly starts: readonly number[];
}

export const FLAGS = { unparsed: 1, cut_short: 2, judges_disagree: 4, no_verdict: 8 } as const;
export type Flag = keyof typeof FLAGS;

/** What the page needs to filter and sort a result's instances. Their trials are in the chunks. */
export interface InstanceIndex extends Chunked {
  readonly ids: readonly string[];
  /** The main metric, or a substitute if the main metric has no value per instance. */
  readonly metric: string;
  /** The metric's mean over each instance's trials. */
  readonly values: readonly (number | null)[];
  /** Whether each trial's value is 0 or 1. */
  readonly isBinary: boolean;
  readonly flags: readonly number[];
  /** The flags that apply to this result, and so can be used as filters. */
  readonly known: readonly Flag[];
  readonly criteria: readonly string[];
  /** The part whose chunks hold the questions, or why there is no text. */
  readonly text: { readonly questions: string } | "withheld" | "absent";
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
  readonly citation: { readonly methods: string; readonly bibtex: string };
}

export interface ResultData extends Provenance {
  /** Null where the store lacks the values. */
  readonly instances: InstanceIndex | null;
}

export interface Question {
  /** Earlier turns, by role. */
  readonly before: Pairs;
  readonly prompt: string;
  /** Where the instance's own input starts and ends in the prompt. */
  readonly input: readonly [number, number];
  readonly references: readonly string[];
  /** The row's cells, except for long ones that the prompt or a reference already shows. */
  readonly fields: Pairs;
}

export interface ShownVerdict {
  readonly judge: string;
  readonly state: string;
  readonly scores: readonly number[];
  readonly fault: string | null;
  readonly replies: readonly string[];
}

export interface ShownTrial {
  readonly values: Pairs<number>;
  readonly completions: readonly { readonly text: string; readonly outcome: string; readonly reasoning?: string }[];
  /** The text that was scored, if a stop sequence shortened the reply. */
  readonly scored: readonly string[];
  readonly verdicts: readonly ShownVerdict[];
}
