// The names of the files in a HELM run folder, and schemas for the fields that Titer reads. Other fields are ignored.
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { isFile, type UserFile } from "../../base/user-file.ts";

export const FILES = {
  spec: "run_spec.json",
  scenario: "scenario.json",
  states: "scenario_state.json",
  instanceStats: "per_instance_stats.json",
  stats: "stats.json",
  /** Marks a folder as written by Titer, and holds the facts for which HELM's files have no field. */
  metadata: "titer.json",
} as const;

export const hasFile = (folder: UserFile, name: string): boolean => isFile(join(folder.path, name));

const optional = <A, I>(schema: Schema.Schema<A, I>): Schema.optionalWith<Schema.Schema<A, I>, { nullable: true }> =>
  Schema.optionalWith(schema, { nullable: true });
const Fields = Schema.Record({ key: Schema.String, value: Schema.Unknown });
const Strings = Schema.Array(Schema.String);

export const HelmSpec = Schema.Struct({
  name: Schema.String,
  adapter_spec: Schema.Struct({
    method: Schema.String,
    model: Schema.NonEmptyString,
    model_deployment: optional(Schema.String),
    output_mapping_pattern: optional(Schema.String),
  }),
  metric_specs: Schema.Array(Schema.Struct({ class_name: Schema.String, args: optional(Fields) })),
});
export type HelmSpec = typeof HelmSpec.Type;

const RequestState = Schema.Struct({
  instance: Schema.Struct({
    id: Schema.String,
    split: optional(Schema.String),
    input: Schema.Struct({ text: optional(Schema.String) }),
    references: Schema.Array(
      Schema.Struct({ output: Schema.Struct({ text: optional(Schema.String) }), tags: Strings }),
    ),
    perturbation: optional(Schema.Unknown),
  }),
  train_trial_index: Schema.Int,
  output_mapping: optional(Schema.Record({ key: Schema.String, value: Schema.String })),
  request: Schema.Struct({
    prompt: optional(Schema.String),
    messages: optional(Schema.Unknown),
    multimodal_prompt: optional(Schema.Unknown),
    temperature: Schema.Number,
    max_tokens: Schema.Int,
    stop_sequences: optional(Strings),
  }),
  result: optional(
    Schema.Struct({
      success: Schema.Boolean,
      completions: Schema.Array(
        Schema.Struct({
          text: Schema.String,
          logprob: optional(Schema.Number),
          finish_reason: optional(Schema.Struct({ reason: optional(Schema.String) })),
          thinking: optional(Schema.Struct({ text: optional(Schema.String) })),
        }),
      ),
    }),
  ),
  annotations: optional(Fields),
});
export type RequestState = typeof RequestState.Type;

export const ScenarioState = Schema.Struct({ request_states: Schema.Array(RequestState) });

export const Stats = Schema.Array(
  Schema.Struct({
    name: Schema.Struct({
      name: Schema.String,
      split: optional(Schema.String),
      sub_split: optional(Schema.String),
      perturbation: optional(Schema.Unknown),
    }),
    mean: optional(Schema.Number),
  }),
);
export type Stats = typeof Stats.Type;

export const InstanceStats = Schema.Array(
  Schema.Struct({
    instance_id: Schema.String,
    train_trial_index: Schema.Int,
    perturbation: optional(Schema.Unknown),
    stats: Stats,
  }),
);

export const TiterMetadata = Schema.Struct({
  manifest: Schema.String,
  main_metric: Schema.String,
  access: optional(Schema.String),
  jury: optional(
    Schema.Struct({ metric: Schema.String, scale: Schema.Tuple(Schema.Number, Schema.Number), quorum: Schema.Int }),
  ),
});
export type TiterMetadata = typeof TiterMetadata.Type;
