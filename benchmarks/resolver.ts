// How the things that a definition names are found. A run looks for them in the project, and `verify` looks for them
// among the files that a manifest cites.

import type * as Effect from "effect/Effect";
import type { InputError, Place } from "../base/errors.ts";
import type { UserFile } from "../base/user-file.ts";
import type { Warnings } from "../base/warnings.ts";
import type { Model } from "../models/model.ts";
import type { Sampling } from "../models/protocol.ts";
import type { Local, Source } from "../stages/download/source.ts";
import type { Cited } from "../stages/run-spec.ts";
import type { Definition } from "./definition.ts";
import type { FindPlugin } from "./plugins/plugins.ts";

export interface FoundData {
  readonly origin: Local;
  /** Its name in messages. */
  readonly shown: string;
  /** Its name in manifests, which is the same on any machine. */
  readonly cited: string;
}

export type TemplateRole = "prompt" | "judge prompt" | "response schema";

/** `written` is a path as the definition gives it, and `place` is where to report an error. */
export interface Resolver {
  readonly findTemplate: (
    role: TemplateRole,
    written: string,
    place: Place,
  ) => Effect.Effect<Cited<UserFile>, InputError>;
  /** `position` is the index of this source among those that the run reads. */
  readonly findData: (written: string, place: Place, position: number) => Effect.Effect<FoundData, InputError>;
  readonly findJudge: (name: string, place: Place) => Effect.Effect<Model, InputError, Warnings>;
  /** The model that plays a simulated participant. Without a `name`, it is the project's patient. */
  readonly findSimulated: (
    wanted: { readonly speaker: string; readonly name: string | undefined; readonly sampling: Sampling },
    place: Place,
  ) => Effect.Effect<Model, InputError, Warnings>;
  /** The participant that runs a plug-in's tool. */
  readonly findTool: (name: string, place: Place) => Effect.Effect<Model, InputError, Warnings>;
  /** The names of the judges for a jury that lists none. */
  readonly defaultJudges: (place: Place) => Effect.Effect<readonly string[], InputError, Warnings>;
  /** The bytes of a Python file that the definition cites for its wording. */
  readonly findWording: (source: Source) => Effect.Effect<Buffer, InputError, Warnings>;
  readonly findPlugin: FindPlugin;
}

/** What each part of a benchmark is built from: the definition, with its arguments and wording filled in. */
export interface BuildContext extends Definition, Resolver {}
