// Reads a stage's output without trusting it, because it may come from someone else's bundle. Each line is checked
// against its schema, and the number of lines against the manifest.

import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { attempt } from "../../base/attempt.ts";
import { CheckFailed, checkFailed, type InputError, inputError } from "../../base/errors.ts";
import { blocksOf, linesOf } from "../../base/file-reading.ts";
import { parseJson } from "../../base/json.ts";
import { type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import type { RequestKey } from "../../cache/digest.ts";
import { type StoreError, storeError } from "../../cache/errors.ts";
import type { ReadError } from "../../cache/records.ts";
import { ifAny, Reply } from "../../models/reply.ts";
import type { Instance, Media, Membership, Prompt, Replies, Values, Verdicts } from "../../stages/records.ts";
import { ENDINGS } from "../../stages/records.ts";
import { byName, type CitedNode, type Manifest } from "../manifest.ts";

/** For a command that needs outputs which the store doesn't have. `what` names them and their result. */
export const storeLacks = (what: string): InputError =>
  inputError(
    {},
    `this store lacks ${what}.`,
    'Point TITER_STORE at the store that made it, or "titer run" to make them again.',
  );

/** The type of record that each kind of output holds. */
export interface OutputRecords {
  readonly instances: Instance;
  readonly media: Media;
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

const Turn = Schema.Struct({
  speaker: Schema.String,
  text: Schema.String,
  request: ifAny(Exchange.fields.request),
  reply: ifAny(Exchange.fields.reply),
  earlier: ifAny(attempts),
  dropped: ifAny(Schema.Literal(true)),
  tool_calls: ifAny(
    Schema.Array(
      Schema.Struct({
        name: Schema.String,
        arguments: Schema.Unknown,
        error: ifAny(Schema.Literal("unknown_tool", "bad_arguments")),
      }),
    ),
  ),
});

const Trial = Schema.Struct({
  turns: ifAny(Schema.Array(Turn)),
  ending: ifAny(Schema.Literal(...ENDINGS)),
  ...Exchange.fields,
  answers: ifAny(Schema.Array(Schema.String)),
  earlier: ifAny(attempts),
});
const Message = Schema.Struct({ role: Schema.Literal("system", "user", "assistant"), content: Schema.String });

const Verdict = Schema.Union(
  Schema.Struct({
    state: Schema.Literal("valid"),
    scores: Schema.Array(Schema.Number),
    corrected: ifAny(Schema.Number),
    attempts,
  }),
  Schema.Struct({ state: Schema.Literal("invalid"), fault: Schema.String, attempts }),
  Schema.Struct({ state: Schema.Literal("unanswered"), attempts }),
  Schema.Struct({ state: Schema.Literal("blank") }),
  Schema.Struct({ state: Schema.Literal("waiting") }),
);

const SCHEMAS: { readonly [Kind in keyof OutputRecords]: Schema.Schema<OutputRecords[Kind]> } = {
  instances: Schema.Struct({
    id,
    fields: byName(Schema.String),
    correct: Schema.NullOr(Schema.String),
    incorrect: Schema.Array(Schema.String),
    options: ifAny(Schema.Array(Schema.String)),
    also: ifAny(Schema.Array(Schema.String)),
    right: ifAny(Schema.Array(Schema.String)),
    input: ifAny(Schema.String),
  }),
  media: Schema.Struct({ id, parts: Schema.Array(Schema.Struct({ type: Schema.String, data: Schema.String })) }),
  prompts: Schema.Struct({
    id,
    text: Schema.String,
    input: Schema.Tuple(Schema.Number, Schema.Number),
    before: ifAny(Schema.Array(Message)),
    dialogue: ifAny(
      Schema.Struct({
        prompts: byName(Schema.String),
        firstLine: Schema.NullOr(Schema.String),
        script: Schema.Array(Schema.String),
        closing: Schema.NullOr(Schema.String),
      }),
    ),
  }),
  replies: Schema.Struct({ id, trials: Schema.Array(Trial) }),
  verdicts: Schema.Struct({ id, trials: Schema.Array(Verdict) }),
  values: Schema.Struct({ id, trials: Schema.Array(Schema.NullOr(byName(Schema.NullOr(Schema.Finite)))) }),
  clusters: Schema.Struct({ id, cluster: Schema.NonNegativeInt }),
};

export type AuditError = CheckFailed | ReadError;

export const outputReadError: (cause: unknown) => StoreError = storeError("read an output");

export const asAuditError = (cause: unknown): AuditError =>
  cause instanceof CheckFailed ? cause : outputReadError(cause);

/** The position of a line in its file, in bytes. */
export interface LineSpan {
  readonly path: string;
  readonly start: number;
  readonly length: number;
}

const hasTrials = (record: OutputRecords[keyof OutputRecords], count: number): boolean =>
  !("trials" in record) || record.trials.length === count;

/** Gives a function that parses the line at a position in the node's output. It throws `CheckFailed`. */
export const lineParser = <Kind extends keyof OutputRecords>(
  { sample }: Manifest,
  node: CitedNode,
  kind: Kind,
): ((line: Buffer, position: number) => OutputRecords[Kind]) => {
  const isValid = Schema.is(SCHEMAS[kind]);
  return (line, position) => {
    const record = parseJson(line.toString());
    if (isValid(record) && hasTrials(record, sample.trials)) return record;
    throw checkFailed(
      `Line ${position + 1} of the output of "${node.node}" is not one that this run could have written.`,
    );
  };
};

/** Checks only the number of lines. Each must go through `lineParser` before it is used. */
export const visitLines = (
  { sample, stability }: Manifest,
  node: CitedNode,
  visit: (line: Buffer, position: number, span: LineSpan) => void,
): Effect.Effect<void, AuditError, Blobs> =>
  Effect.flatMap(pathOfBlob(node.output), (path) =>
    attempt((): void => {
      const changed = stability?.perturbations.find(({ label }) => label === node.under)?.changed;
      const expected = node.stage === "instances/rows" ? sample.rows : (changed ?? sample.instances);
      let [count, start] = [0, 0];
      for (const line of linesOf(blocksOf(path))) {
        visit(line, count++, { path, start, length: line.length });
        start += line.length;
      }
      if (count !== expected)
        throw checkFailed(`The output of "${node.node}" has ${count} lines, and the manifest says ${expected}.`);
    }, asAuditError),
  );

export const visitOutput = <Kind extends keyof OutputRecords>(
  manifest: Manifest,
  node: CitedNode,
  kind: Kind,
  visit: (record: OutputRecords[Kind], span: LineSpan) => void,
): Effect.Effect<void, AuditError, Blobs> => {
  const parse = lineParser(manifest, node, kind);
  return visitLines(manifest, node, (line, position, span) => visit(parse(line, position), span));
};

/** Converts each record as it is read, so that only the converted values stay in memory. */
export const mapOutput = <Kind extends keyof OutputRecords, A>(
  manifest: Manifest,
  node: CitedNode,
  kind: Kind,
  convert: (record: OutputRecords[Kind]) => A,
): Effect.Effect<A[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const converted: A[] = [];
    yield* visitOutput(manifest, node, kind, (record) => converted.push(convert(record)));
    return converted;
  });

/** The names of the columns in a node's instances, in the order in which they first appear. */
export const columnNamesIn = (manifest: Manifest, node: CitedNode): Effect.Effect<string[], AuditError, Blobs> =>
  Effect.gen(function* () {
    const columns = new Set<string>();
    yield* visitOutput(manifest, node, "instances", ({ fields }) => {
      for (const column of Object.keys(fields)) columns.add(column);
    });
    return [...columns];
  });
