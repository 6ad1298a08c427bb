// The annotate stage's nodes: one for each participant that rates the model's replies. They run side by side.
import * as Effect from "effect/Effect";
import type { LedgerError } from "../../cache/ledger.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import type { Gateway } from "../../models/gateway.ts";
import type { Tally } from "../../models/money/tally.ts";
import { labelOf, type Participant } from "../../models/participant.ts";
import { type Built, build, type Engine } from "../../pipeline/engine.ts";
import { type Called, callerOf } from "../calls.ts";
import type { Instance, Prompt, Replies, Verdicts } from "../records.ts";
import type { RunSpec } from "../run-spec.ts";
import { annotate, type JudgeFacts } from "./annotate.ts";
import { moderate } from "./moderate.ts";

interface Upstream {
  readonly instances: Built<Records<Instance>>;
  readonly count: number;
  readonly prompts: Built<Records<Prompt>>;
  readonly replies: Called<Built<Records<Replies>>>;
}

export type Annotated = Called<Built<Records<Verdicts>, JudgeFacts>>;
type Building<A> = Effect.Effect<A, LedgerError | ReadError, Engine | Gateway>;

export const annotateNodes = (
  { benchmark, participants, trials, edition }: RunSpec,
  { instances, count, prompts, replies: { node: replies } }: Upstream,
  tally: Tally,
): Building<Annotated[]> => {
  const { jury, isConversation } = benchmark;
  const nodesOf = (participant: Participant): Building<Annotated["node"][]> =>
    Effect.gen(function* () {
      const caller = yield* callerOf(participant, benchmark, tally);
      const node = { label: labelOf(participant), items: count * trials };
      if (participant.role === "moderator")
        return [yield* build(moderate, { ...node, config: { caller }, inputs: { replies } })];
      if (!jury) return [];
      const { rubric, scale, definitions, checklist, yesNo } = jury;
      const [template, annotator] = [jury.template.text, jury.annotator?.code ?? null];
      const config = { caller, template, rubric, scale, definitions, checklist, isConversation, annotator, edition };
      return [
        yield* build(annotate, {
          ...node,
          config: { ...config, yesNo, ...(jury.compares && { isPairwise: true }) },
          inputs: { instances, prompts, replies },
        }),
      ];
    });
  return Effect.forEach(
    participants.filter(({ role }) => role === "judge" || role === "moderator"),
    (participant) => Effect.map(nodesOf(participant), (nodes) => nodes.map((node) => ({ ...participant, node }))),
    { concurrency: "unbounded" },
  ).pipe(Effect.map((each) => each.flat()));
};
