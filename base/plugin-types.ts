// The types of what a plug-in exports. They ship with the library, so they must not depend on any package.

/** One turn of an episode. */
export interface TranscriptTurn {
  /** "model" for the model under test, "user" for the benchmark's own text, or a simulated participant's name. */
  readonly speaker: string;
  readonly text: string;
  /** The model was not shown this turn with the closing question. */
  readonly dropped?: true;
}

/** An instance, with one reply to it. */
export interface Case {
  readonly id: string;
  /** The row's cells, exactly as the data file has them. */
  readonly fields: Readonly<Record<string, string>>;
  /** The reference, if the benchmark has one. For multiple choice it is the right option's text. */
  readonly correct: string | null;
  /** For multiple choice, in the order in which they were shown. Otherwise empty. */
  readonly options: readonly string[];
  /** The model's answer, without any reasoning that came before it. */
  readonly reply: string;
  /** Every turn of the episode, if the benchmark has episodes. `reply` is then the model's last turn. */
  readonly transcript?: readonly TranscriptTurn[];
  /** The passages that an application retrieved for its answer, if it gave any. */
  readonly context?: readonly string[];
}

/** Scores one reply. A benchmark names it as `plugin.NAME`. */
export interface Metric {
  /** The lowest and the highest score. The default is 0 to 1. */
  readonly range?: readonly [number, number];
  /** Return null where the metric does not apply. That reply is left out of the score, and is not counted as missing. */
  readonly score: (scored: Case) => number | null | Promise<number | null>;
}

/** One file of a benchmark's sources. */
export interface DataFile {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** The bytes as UTF-8. */
  readonly text: string;
}

/** A row's cells by column. A value that isn't text is turned into JSON. */
export type Row = Readonly<Record<string, unknown>>;

/** Reads rows from a file. It is called once for each file of the benchmark's sources. */
export type Loader = (file: DataFile) => Iterable<Row> | AsyncIterable<Row> | Promise<Iterable<Row>>;

/** What a jury's judges are asked, and how their replies are read. */
export interface Annotator {
  readonly criteria: readonly string[];
  /** `question` is the instance's own part of the model's prompt. */
  readonly prompt: (judged: Case & { readonly question: string }) => string;
  /** A score for each criterion, or `undefined` to ask the judge again. */
  readonly read: (verdict: string) => Readonly<Record<string, number>> | undefined;
}

/** A plug-in's benchmark before Titer has checked its keys. Authors get the stricter type in benchmark-type.ts. */
export type UncheckedBenchmark = Readonly<Record<string, unknown>>;
