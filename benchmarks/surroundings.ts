// Where the things that a benchmark file names are found: in a project, or through a manifest.
import type * as Effect from "effect/Effect";
import type { InputError, Place } from "../base/input-error.ts";
import type { Notes } from "../base/notes.ts";
import type { UserFile } from "../base/user-file.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import type { Model } from "../models/model.ts";
import type { Local, Source } from "../stages/download/source.ts";
import type { Cited } from "../stages/run-spec.ts";
import type { FindPlugin } from "./plugins/plugins.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

export interface FoundData {
  readonly origin: Local;
  readonly shown: string;
  readonly cited: string;
}

export interface Surroundings {
  readonly findTemplate: (
    role: "prompt" | "judge prompt",
    written: string,
    place: Place,
  ) => Effect.Effect<Cited<UserFile>, InputError>;
  /** `position` is the source's among those that the run reads. */
  readonly findData: (written: string, place: Place, position: number) => Effect.Effect<FoundData, InputError>;
  readonly findJudge: (name: string, place: Place) => Effect.Effect<Model, InputError, Notes>;
  /** The names of the judges for a jury that lists none. */
  readonly defaultJudges: (place: Place) => Effect.Effect<readonly string[], InputError, Notes>;
  readonly findWording: (source: Source) => Effect.Effect<Buffer, InputError, Notes>;
  readonly findPlugin: FindPlugin;
}

/** A benchmark file with its arguments filled in, as the parts of its reader are handed it. */
export interface Declared extends YamlFile<BenchmarkFile>, Surroundings {
  readonly file: Cited<UserFile>;
}
