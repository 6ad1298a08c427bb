// The types of what a plug-in exports. They ship with the library, so they must not depend on any package.

/** A call that the model made. */
export interface ToolCall {
  readonly name: string;
  /** As parsed from JSON. If the model wrote something else, it is that text. */
  readonly arguments: unknown;
  /** Why the call could not be run. */
  readonly error?: "unknown_tool" | "bad_arguments";
}

/** One turn of an episode. */
export interface TranscriptTurn {
  /**
   * "model" for the model under test, "user" for the benchmark's own text, a simulated participant's name, "tool NAME"
   * for a tool's result, or "tool" for the error of a call that could not be run.
   */
  readonly speaker: string;
  readonly text: string;
  /** The model was not shown this turn with the closing question. */
  readonly dropped?: true;
  /** The tools that the model called in this turn. Their results are the turns that follow, in the same order. */
  readonly tool_calls?: readonly ToolCall[];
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

/** A tool that a benchmark can offer to the model. It has either `run` or `database`. */
export interface Tool<Arguments = Readonly<Record<string, unknown>>> {
  /** What the model is told about it. */
  readonly description: string;
  /** The JSON Schema of its arguments, which are an object. `run` gets only arguments that fit. */
  readonly parameters?: Readonly<Record<string, unknown>>;
  /** Its result is recorded and reused, so it must not depend on earlier calls. A result that isn't text is sent as JSON. */
  run?(given: Arguments, row: { readonly fields: Readonly<Record<string, string>> }): unknown;
  /** The columns of the row that `run` gets as `fields`. */
  readonly sees?: readonly string[];
  /** The files, folders or globs that it reads, from the project's folder. Editing one runs the tool again. */
  readonly depends_on?: readonly string[];
  /** An SQLite file, or a .sql file that builds one. The model's `query` runs on a read-only copy. */
  readonly database?: string;
  /** The time that the database's date functions see, such as "2025-01-01 00:00:00". */
  readonly now?: string;
}

/** A plug-in's benchmark before Titer has checked its keys. Authors get the stricter type in benchmark-type.ts. */
export type UncheckedBenchmark = Readonly<Record<string, unknown>>;
