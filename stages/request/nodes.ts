// The request stage's nodes: the replies of the model under test and, for a baseline that guesses, its options.

import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import type { Gateway } from "../../models/gateway.ts";
import type { Tally } from "../../models/money/tally.ts";
import { inRole, labelOf, type Participant } from "../../models/participant.ts";
import { type Built, build, type Engine } from "../../pipeline/engine.ts";
import { type Called, type Counted, callerOf, callersBySpeaker } from "../calls.ts";
import type { Fit } from "../fit.ts";
import type { Instance, Media, Options, Prompt, Replies } from "../records.ts";
import type { RunSpec } from "../run-spec.ts";
import { definitionOf } from "../tools.ts";
import { options } from "./options.ts";
import { type RequestFacts, request } from "./request.ts";
import { checkSlots, type DataColumns, seenColumns } from "./seen-columns.ts";

interface Upstream {
  readonly rows: Built<Records<Instance>, DataColumns>;
  readonly instances: Built<Records<Instance>>;
  readonly count: number;
  readonly fit: Fit;
  readonly prompts: Built<Records<Prompt>>;
  readonly media: Built<Records<Media>> | undefined;
}

export interface RequestNodes {
  readonly offered: Built<Records<Options>> | undefined;
  readonly replies: Called<Built<Records<Replies>, RequestFacts>> & {
    /** The replies of the simulated participants and the tools are in the same output, as turns of the episodes. */
    readonly others: readonly Counted[];
  };
}

export const requestNodes = (
  { benchmark, model, participants, trials, edition }: RunSpec,
  { rows, instances, count, prompts, media, fit }: Upstream,
  tally: Tally,
): Effect.Effect<RequestNodes, InputError | LedgerError | ReadError, Engine | Gateway> =>
  Effect.gen(function* () {
    const participant: Participant = { role: "model", model };
    const offered = model.choosesAmongOptions
      ? yield* build(options, { label: "options", config: {}, inputs: { rows, instances } })
      : undefined;
    yield* checkSlots({ benchmark, model }, rows.facts, fit.shown);
    const seen = yield* seenColumns({ benchmark, model }, rows.facts, fit.hidden);
    const [simulated, tools] = [inRole(participants, "simulated"), inRole(participants, "tool")];
    // A tool may look up the hidden case, as a laboratory would.
    const seenByTools = yield* Effect.forEach(tools, (tool) =>
      Effect.map(
        seenColumns({ benchmark, model: tool.model }, rows.facts, []),
        (own) => [tool.speaker ?? "", own] as const,
      ),
    );
    const node = yield* build(request, {
      label: labelOf(participant),
      config: {
        caller: yield* callerOf(participant, benchmark, tally, edition > 2 && benchmark.positiveLabel !== null),
        trials,
        stop: benchmark.sampling.stop,
        seen,
        rules: benchmark.dialogue?.rules ?? null,
        simulated: simulated.length > 0 ? yield* callersBySpeaker(simulated, benchmark, tally) : null,
        offer: benchmark.tools
          ? {
              definitions: JSON.stringify(tools.map((tool) => definitionOf(tool.model))),
              maxRounds: benchmark.tools.maxRounds,
              seen: Object.fromEntries(seenByTools),
            }
          : null,
        tools: tools.length > 0 ? yield* callersBySpeaker(tools, benchmark, tally) : null,
      },
      inputs: {
        prompts,
        ...(offered ? { offered } : media && model.api !== "column" && { media }),
        ...((seen.length > 0 || seenByTools.some(([, own]) => own.length > 0)) && { instances }),
      },
      items: count * trials,
    });
    const others = [...simulated, ...tools].flatMap((other) => {
      const facts = node.facts.others[other.speaker ?? ""];
      return facts ? [{ ...other, node: { ...node, facts } }] : [];
    });
    return { offered, replies: { ...participant, node, others } };
  });
