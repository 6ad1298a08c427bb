// Reads a stage's output as a stranger's file: each line is checked against its shape, and the whole against the manifest.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { CheckFailed, checkFailed } from "../../base/check-failed.ts";
import { blocksOf, linesOf } from "../../base/file-reading.ts";
import { parseJson } from "../../base/json.ts";
import { type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { StoreError } from "../../cache/errors.ts";
import type { ReadError } from "../../cache/records.ts";
import { ifAny, Reply } from "../../models/reply.ts";
import type { Instance, Membership, Prompt, Replies, Values, Verdicts } from "../../stages/records.ts";
import { byName, type CitedNode, type Manifest } from "../manifest.ts";

export interface Lines {
  readonly instances: Instance;
  readonly prompts: Prompt;
  readonly replies: Replies;
  readonly verdicts: Verdicts;
  readonly values: Values;
  readonly clusters: Membership;
}

const id = Schema.String;
const Exchange = Schema.Struct({
  request: Schema.declare((key): key is RequestKey => typeof key === "string"),
  reply: Schema.NullOr(Reply),
});
const attempts = Schema.Array(Exchange);

const Trial = Schema.Struct({
  ...Exchange.fields,
  answers: ifAny(Schema.Array(Schema.String)),
  earlier: ifAny(attempts),
});
const Message = Schema.Struct({ role: Schema.Literal("system", "user", "assistant"), content: Schema.String });

const Verdict = Schema.Union(
  Schema.Struct({ state: Schema.Literal("valid"), scores: Schema.Array(Schema.Number), attempts }),
  Schema.Struct({ state: Schema.Literal("invalid"), fault: Schema.String, attempts }),
  Schema.Struct({ state: Schema.Literal("unanswered"), attempts }),
  Schema.Struct({ state: Schema.Literal("blank") }),
  Schema.Struct({ state: Schema.Literal("waiting") }),
);

const SHAPES: { readonly [Kind in keyof Lines]: Schema.Schema<Lines[Kind]> } = {
  instances: Schema.Struct({
    id,
    fields: byName(Schema.String),
    correct: Schema.NullOr(Schema.String),
    incorrect: Schema.Array(Schema.String),
    options: ifAny(Schema.Array(Schema.String)),
    also: ifAny(Schema.Array(Schema.String)),
  }),
  prompts: Schema.Struct({
    id,
    text: Schema.String,
    input: Schema.Tuple(Schema.Number, Schema.Number),
    before: ifAny(Schema.Array(Message)),
  }),
  replies: Schema.Struct({ id, trials: Schema.Array(Trial) }),
  verdicts: Schema.Struct({ id, trials: Schema.Array(Verdict) }),
  values: Schema.Struct({ id, trials: Schema.Array(Schema.NullOr(byName(Schema.Finite))) }),
  clusters: Schema.Struct({ id, cluster: Schema.NonNegativeInt }),
};

export type AuditError = CheckFailed | ReadError;

/** Where a line stands in its file. */
export interface Span {
  readonly path: string;
  readonly start: number;
  readonly length: number;
}

const hasTrials = (record: Lines[keyof Lines], count: number): boolean =>
  !("trials" in record) || record.trials.length === count;

export const visitOutput = <Kind extends keyof Lines>(
  { sample }: Manifest,
  node: CitedNode,
  kind: Kind,
  visit: (record: Lines[Kind], span: Span) => void,
): Effect.Effect<void, AuditError, Blobs> =>
  Effect.flatMap(pathOfBlob(node.output), (path) =>
    Effect.try({
      try: (): void => {
        const fits = Schema.is(SHAPES[kind]);
        const wanted = node.stage === "instances/rows" ? sample.rows : sample.instances;
        let [count, start] = [0, 0];
        for (const line of linesOf(blocksOf(path))) {
          const record = parseJson(line.toString());
          count++;
          if (!fits(record) || !hasTrials(record, sample.trials))
            throw checkFailed(
              `Line ${count} of the output of "${node.node}" is not one that this run could have written.`,
            );
          visit(record, { path, start, length: line.length });
          start += line.length;
        }
        if (count !== wanted)
          throw checkFailed(`The output of "${node.node}" has ${count} lines, and the manifest says ${wanted}.`);
      },
      catch: (cause) => (cause instanceof CheckFailed ? cause : new StoreError({ doing: "read an output", cause })),
    }),
  );
