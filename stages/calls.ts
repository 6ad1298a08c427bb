// What the stages that call a model or a judge have in common: how they are given the caller, and how they count
// replies.

import * as Effect from "effect/Effect";
import type { Caller } from "../models/caller.ts";
import { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import type { Participant, Role } from "../models/participant.ts";
import type { Sampling } from "../models/protocol.ts";
import { targetOf } from "../models/request.ts";
import type { Built } from "../pipeline/engine.ts";
import { Keyed } from "../pipeline/stage.ts";
import { JUDGE_SAMPLING } from "./annotate/annotate.ts";
import type { Benchmark } from "./run-spec.ts";

export const samplingFor = (role: Role, benchmark: Pick<Benchmark, "sampling">): Sampling =>
  role === "model" ? benchmark.sampling : JUDGE_SAMPLING;

/** A participant, with the node that holds its replies. */
export interface Called<Node extends Built> extends Participant {
  readonly node: Node;
}

/** The stage's key covers the target, which decides every byte of a request apart from the prompt. */
export const callerOf = (
  { role, model }: Participant,
  benchmark: Benchmark,
  tally: Tally,
): Effect.Effect<Keyed<Caller>, never, Gateway> =>
  Effect.map(Gateway, ({ callerFor }) => {
    const target = targetOf(model, samplingFor(role, benchmark));
    const owner = { benchmark: benchmark.name, access: benchmark.access };
    return new Keyed(target, { ...callerFor(model, owner, tally), target });
  });
