// The parts of HELM's run files that Titer reads. Other fields are passed over.
import * as Schema from "effect/Schema";

export const FILES = {
  spec: "run_spec.json",
  scenario: "scenario.json",
  states: "scenario_state.json",
  instanceStats: "per_instance_stats.json",
  stats: "stats.json",
  /** Marks a folder as Titer's, and keeps what HELM's files have no place for. */
  origin: "titer.json",
} as const;

const maybe = <A, I>(schema: Schema.Schema<A, I>): Schema.optionalWith<Schema.Schema<A, I>, { nullable: true }> =>
  Schema.optionalWith(schema, { nullable: true });
const Fields = Schema.Record({ key: Schema.String, value: Schema.Unknown });
const Words = Schema.Array(Schema.String);

export const HelmSpec = Schema.Struct({
  name: Schema.String,
  adapter_spec: Schema.Struct({
    method: Schema.String,
    model: Schema.NonEmptyString,
    model_deployment: maybe(Schema.String),
    output_mapping_pattern: maybe(Schema.String),
  }),
  metric_specs: Schema.Array(Schema.Struct({ class_name: Schema.String, args: maybe(Fields) })),
});
export type HelmSpec = typeof HelmSpec.Type;

const RequestState = Schema.Struct({
  instance: Schema.Struct({
    id: Schema.String,
    split: maybe(Schema.String),
    input: Schema.Struct({ text: maybe(Schema.String) }),
    references: Schema.Array(Schema.Struct({ output: Schema.Struct({ text: maybe(Schema.String) }), tags: Words })),
    perturbation: maybe(Schema.Unknown),
  }),
  train_trial_index: Schema.Int,
  output_mapping: maybe(Schema.Record({ key: Schema.String, value: Schema.String })),
  request: Schema.Struct({
    prompt: maybe(Schema.String),
    messages: maybe(Schema.Unknown),
    multimodal_prompt: maybe(Schema.Unknown),
    temperature: Schema.Number,
    max_tokens: Schema.Int,
    stop_sequences: maybe(Words),
  }),
  result: maybe(
    Schema.Struct({
      success: Schema.Boolean,
      completions: Schema.Array(
        Schema.Struct({
          text: Schema.String,
          logprob: maybe(Schema.Number),
          finish_reason: maybe(Schema.Struct({ reason: maybe(Schema.String) })),
          thinking: maybe(Schema.Struct({ text: maybe(Schema.String) })),
        }),
      ),
    }),
  ),
  annotations: maybe(Fields),
});
export type RequestState = typeof RequestState.Type;

export const ScenarioState = Schema.Struct({ request_states: Schema.Array(RequestState) });

export const Stats = Schema.Array(
  Schema.Struct({
    name: Schema.Struct({
      name: Schema.String,
      split: maybe(Schema.String),
      sub_split: maybe(Schema.String),
      perturbation: maybe(Schema.Unknown),
    }),
    mean: maybe(Schema.Number),
  }),
);
export type Stats = typeof Stats.Type;

export const InstanceStats = Schema.Array(
  Schema.Struct({
    instance_id: Schema.String,
    train_trial_index: Schema.Int,
    perturbation: maybe(Schema.Unknown),
    stats: Stats,
  }),
);

export const Origin = Schema.Struct({
  manifest: Schema.String,
  main_metric: Schema.String,
  access: maybe(Schema.String),
  jury: maybe(
    Schema.Struct({ metric: Schema.String, scale: Schema.Tuple(Schema.Number, Schema.Number), quorum: Schema.Int }),
  ),
});
export type Origin = typeof Origin.Type;
