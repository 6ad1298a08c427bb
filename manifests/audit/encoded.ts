// Verifies BERTScore's values within a tolerance. Their last digits vary with the processor, so their bytes can't be
// compared.

import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { Blobs } from "../../cache/blobs.ts";
import * as Records from "../../cache/records.ts";
import { EncoderEnvironment, encoderFolder } from "../../models/local/encoder-files.ts";
import type { Evaluated } from "../../stages/graph.ts";
import { bertScore } from "../../stages/metric/built-in/bert-score.ts";
import { NO_SAVED_VALUES } from "../../stages/metric/encoder.ts";
import { instanceValues, stageNameOf } from "../../stages/metric/kinds/instance.ts";
import { summac } from "../../stages/metric/summac.ts";
import type { Values } from "../../stages/records.ts";
import type { CitedNode, Manifest } from "../manifest.ts";
import { type AuditError, visitOutput } from "./outputs.ts";

export const TOLERANCE = 1e-5;

export const encodedNode = ({ nodes }: Manifest): CitedNode | undefined =>
  nodes.find(({ stage }) => stage === stageNameOf(bertScore));

/** `verify` never starts Python, so it takes these values as the manifest cites them. */
export const summacNode = ({ nodes }: Manifest): CitedNode | undefined =>
  nodes.find(({ stage }) => stage === stageNameOf(summac));

const agree = (cited: Values | undefined, derived: Values): boolean =>
  cited?.id === derived.id &&
  derived.trials.every((trial, index) => {
    const claimed = cited.trials[index];
    if (!trial || !claimed) return trial === claimed;
    return Object.entries(trial).every(
      ([metric, value]) => value !== null && Math.abs(value - (claimed[metric] ?? Number.NaN)) <= TOLERANCE,
    );
  });

/** How many instances' values come out differently or, on the left, why they can't be computed here. */
export const countAltered = (
  manifest: Manifest,
  node: CitedNode,
  { instances, prompts, replies }: Evaluated,
): Effect.Effect<Either.Either<number, string>, AuditError, Blobs> =>
  Effect.gen(function* () {
    const cited: Values[] = [];
    yield* visitOutput(manifest, node, "values", (values) => cited.push(values));
    const inputs = { instances: instances.output, prompts: prompts.output, replies: replies.node.output };
    const encoder = {
      mode: "compute",
      kept: NO_SAVED_VALUES,
      folder: encoderFolder(yield* EncoderEnvironment),
    } as const;
    const derived = yield* Records.readAll(
      yield* instanceValues(bertScore, manifest.sample.completions, inputs, encoder),
    );
    return Either.right(derived.filter((values, index) => !agree(cited[index], values)).length);
  }).pipe(Effect.catchTag("InputError", ({ message }) => Effect.succeed(Either.left(message))));
