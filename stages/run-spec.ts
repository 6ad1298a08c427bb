// One benchmark on one model, with every default filled in: all that the graph needs to know.

import * as Schema from "effect/Schema";
import type { Access } from "../base/access.ts";
import type { Place } from "../base/errors.ts";
import type { Annotator, Loader, Metric as PluginMetric } from "../base/plugin-types.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import type { TextFile } from "../base/text-file.ts";
import type { UserFile } from "../base/user-file.ts";
import type { BlobDigest } from "../cache/digest.ts";
import type { Model } from "../models/model.ts";
import type { Participant } from "../models/participant.ts";
import type { Message, Sampling } from "../models/protocol.ts";
import type { Frame } from "./adapt/layout.ts";
import type { Rubric } from "./annotate/rubric.ts";
import type { Checklist } from "./checklist.ts";
import type { Dialogue } from "./dialogue.ts";
import type { Source } from "./download/source.ts";
import type { Edition } from "./edition.ts";
import type { FieldRule } from "./extraction.ts";
import type { LoaderCall } from "./instances/loaders/loader.ts";
import type { SampleMethod } from "./instances/sample.ts";
import type { SourcePart } from "./instances/tables.ts";
import type { Summac } from "./metric/summac.ts";
import type { Perturbation } from "./perturbation.ts";
import type { Plugin, PluginInfo } from "./plugin.ts";
import type { Downloaded, Range } from "./records.ts";
import type { FewShot, FileSettings, Mapping, Tolerance } from "./task.ts";
import type { Tools } from "./tools.ts";
import type { YesNo } from "./yes-no.ts";

export const CONTAMINATION_RISKS = ["unknown", "low", "medium", "high"] as const;

const Words = Schema.optional(Schema.String);

export const About = Schema.Struct({
  display_name: Words,
  category: Words,
  taxonomy: Schema.optional(Schema.Struct({ task: Words, what: Words, when: Words, who: Words, language: Words })),
  license: Words,
  citation: Words,
  prompt_source: Words,
  contamination_risk: Schema.Literal(...CONTAMINATION_RISKS),
});
export type About = typeof About.Type;

/** `cited` is the file's name in manifests, the same on any machine. */
export type Cited<File extends UserFile> = File & { readonly cited: string };

/**
 * A prompt template. If it is written in the benchmark file, or generated from it, it has a `place` there and no file
 * of its own.
 */
export type Template = Cited<TextFile> & { readonly place?: Place };

/** A file whose string literals a benchmark cites. */
export interface WordingFile {
  readonly cited: string;
  readonly bytes: Buffer;
}

export interface Jury {
  /** The name under which its score is reported. */
  readonly metric: string;
  readonly template: Template;
  readonly rubric: Rubric;
  /** What each criterion means. It is set if the judge gets a separate prompt for each one. */
  readonly definitions: readonly string[] | null;
  /** The criteria that are reported beside the mean: all or none. */
  readonly dimensions: readonly string[];
  readonly annotator: Plugin<Annotator> | undefined;
  /** Set if each row has its own items, which are asked about one by one. */
  readonly checklist: Checklist | null;
  /** Set if the judges answer yes or no. */
  readonly yesNo: YesNo | null;
  readonly scale: Range;
  readonly quorum: number;
  /** The ids of two results. It is set if the judges compare their replies, which each row then holds. */
  readonly compares?: readonly [BlobDigest, BlobDigest];
  readonly judges: readonly Model[];
}

/** A metric whose scores are made elsewhere. */
export interface Attached {
  readonly metric: string;
  /** Who or what made them. */
  readonly source: string;
  readonly range: Range | undefined;
  /** Its file's position among the sources of attached scores. */
  readonly file: number;
}

/** The rows of a source for "numbering" are only counted, to find the ids that HELM gives the scored rows. */
export type SourceUse = "rows" | "examples" | "media" | "metric" | "attached" | "swap" | "numbering";

export interface DataSource extends Source {
  readonly part: SourcePart;
  readonly uses: readonly SourceUse[];
}

export interface Benchmark {
  readonly name: string;
  readonly file: Cited<TextFile>;
  readonly placeOf: (...key: KeyPath) => Place;
  /** The arguments of the run entry, which are part of the run's name. */
  readonly arguments: Readonly<Record<string, string>>;
  readonly about: About;
  /** What every reader of its scores should know. */
  readonly caveats: readonly string[];
  readonly access: Access | null;

  /** The sources that this run reads. The first holds the rows to score. */
  readonly sources: readonly [DataSource, ...DataSource[]];
  readonly reading: FileSettings;
  readonly loader: Plugin<Loader> | undefined;
  readonly builtInLoader: LoaderCall | null;
  readonly mapping: Mapping;
  readonly split: string | null;
  /** The other splits that its sources declare. */
  readonly otherSplits: readonly string[];
  readonly fewShot: FewShot | null;
  /** Set if Python made the rows. It has then put any examples into the prompts. See `scenario` in a benchmark file. */
  readonly scenario?: { readonly examples: number; readonly splitOrder: readonly number[] };
  readonly media: readonly string[];
  readonly groups: readonly string[];
  /** The fields that identify a row together. It is empty if the benchmark has no `id_field`. */
  readonly idFields: readonly string[];
  /** Instances that are equal in these fields are not independent. */
  readonly clusters: readonly string[];
  /** Fields that look like a model's output, and are inputs on purpose. */
  readonly allowedInputs: readonly string[];

  readonly template: Template;
  readonly instructions: string | null;
  readonly cue: string | null;
  readonly frame: Frame | null;
  readonly exampleEnding: string | null;
  /** The template is one slot, whose cell holds the messages to send. */
  readonly isConversation: boolean;
  readonly wording: readonly WordingFile[];
  readonly showsOptions: boolean;
  /** Templates of the system prompt and of any turns before the prompt. */
  readonly before: readonly (Message & { readonly place: Place })[];
  readonly missingFields: "error" | "empty";
  readonly sampling: Sampling;
  /** The text that `sampling.schema` was read from. */
  readonly responseSchema: Template | undefined;
  readonly dialogue: Dialogue | undefined;
  readonly perturbations: readonly Perturbation[];
  readonly tools: Tools | undefined;

  /** The first is the main metric. */
  readonly metrics: readonly [string, ...string[]];
  readonly plugged: readonly Plugin<PluginMetric>[];
  readonly attached: readonly Attached[];
  readonly tolerance: Tolerance;
  readonly fieldRules: readonly FieldRule[];
  readonly positiveLabel: string | null;
  readonly jury: Jury | undefined;
}

/** What the stages before any call need to know. */
export interface Selection {
  readonly benchmark: Benchmark;
  /** The benchmark's metrics, and any that the run adds, apart from those that are attached. */
  readonly metrics: readonly string[];
  readonly maxInstances: number | undefined;
  readonly sample: SampleMethod;
  /** Only the replay of an older result uses any but the latest. */
  readonly edition: Edition;
}

export interface RunSpec extends Selection {
  /** The model under test. */
  readonly model: Model;
  /** Everyone whom the run calls, starting with `model`. */
  readonly participants: readonly Participant[];
  /** The plug-ins among `metrics`. */
  readonly plugged: readonly Plugin<PluginMetric>[];
  readonly trials: number;
  /** Set if the run computes summac. */
  readonly summac?: Summac | undefined;
}

/** Earlier editions ignored `id_field` in a file that was written for HELM. */
export const idFieldsOf = ({ benchmark, edition }: Selection): readonly string[] =>
  edition > 2 ? benchmark.idFields : [];

/** Those who take turns with the model under test. */
export const speakersOf = ({ dialogue, tools }: Benchmark): Participant[] => [
  ...(dialogue?.simulated ?? []),
  ...(tools?.offered ?? []),
];

export const sourcesFor = ({ sources }: Benchmark, use: SourceUse): DataSource[] =>
  sources.filter(({ uses }) => uses.includes(use));

export const downloadsFor = ({ sources }: Benchmark, data: readonly Downloaded[], use: SourceUse): Downloaded[] =>
  data.filter((_, index) => sources[index]?.uses.includes(use));

export const pluginsOf = ({
  benchmark: { loader, jury, tools },
  plugged,
}: Pick<RunSpec, "benchmark" | "plugged">): PluginInfo[] =>
  [loader, jury?.annotator, ...plugged, ...(tools?.offered ?? []).map(({ plugin }) => plugin)].filter(
    (plugin) => plugin !== undefined,
  );

/** The rows of a Python run spec are cited as this, followed by its name. */
export const FROM_PYTHON = "python:";
