// The request stage: it gets a recorded reply for each prompt and trial. That takes one turn, or an episode of several.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { attempt } from "../../base/attempt.ts";
import { forEachConcurrently } from "../../base/concurrency.ts";
import { type InputError, inputError, messageOf } from "../../base/errors.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import * as Records from "../../cache/records.ts";
import { type Caller, noneAskedSince } from "../../models/caller.ts";
import type { ToolDefinition } from "../../models/protocol.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { MODEL, NO_RULES, NO_TEXTS, type TurnRules } from "../dialogue.ts";
import type { Ending, Instance, Media, Options, Prompt, Replies, Trial } from "../records.ts";
import { callChecker } from "../tools.ts";
import { type Episode, playEpisode } from "./episode.ts";
import { type SeenColumns, seenFields } from "./seen-columns.ts";
import { factsOf, type SpeakerFacts, simulatedSpeaker, takeTurn, testedSpeaker, toolRunner } from "./speaker.ts";

type Config = {
  caller: Caller;
  trials: number;
  stop: readonly string[];
  seen: SeenColumns;
  /** Null if each prompt gets a single reply. */
  rules: TurnRules | null;
  simulated: Readonly<Record<string, Caller>> | null;
  /** `definitions` is JSON text, because the order of a schema's keys is part of each request. */
  offer: { definitions: string; maxRounds: number; seen: Readonly<Record<string, SeenColumns>> } | null;
  tools: Readonly<Record<string, Caller>> | null;
};
type Inputs = {
  prompts: Records.Records<Prompt>;
  offered?: Records.Records<Options>;
  media?: Records.Records<Media>;
  instances?: Records.Records<Instance>;
};

export type RequestFacts = SpeakerFacts & {
  /** The simulated participants and the tools. */
  readonly others: Readonly<Record<string, SpeakerFacts>>;
  /** How many episodes ended in each way. */
  readonly endings: Readonly<Partial<Record<Ending, number>>>;
};

export const request: Stage<Config, Inputs, Records.Records<Replies>, RequestFacts, LedgerError | InputError> = {
  name: "request",
  run: ({ caller, trials, stop, seen, rules, simulated, offer, tools }, inputs, advance) =>
    Effect.gen(function* () {
      const model = testedSpeaker(caller, stop);
      const others = { ...Rec.map(simulated ?? {}, simulatedSpeaker), ...Rec.map(tools ?? {}, toolRunner) };
      const speakers = { ...others, [MODEL]: model };
      const endings: Partial<Record<Ending, number>> = {};
      const definitions = offer ? (JSON.parse(offer.definitions) as ToolDefinition[]) : undefined;
      const check = yield* attempt(
        () => callChecker(definitions ?? []),
        (cause) => inputError({}, `a tool has a bad JSON Schema (${messageOf(cause)}).`, "Fix it."),
      );
      const toolsFor = (instance: Instance | undefined): Episode["tools"] =>
        offer
          ? {
              maxRounds: offer.maxRounds,
              check,
              fieldsFor: (speaker) => instance && seenFields(offer.seen[speaker] ?? [], instance),
            }
          : undefined;

      const trialOf = (
        prompt: Prompt,
        extras: Episode["extras"],
        trial: number,
        instance: Instance | undefined,
      ): Effect.Effect<Trial, LedgerError> =>
        Effect.tap(
          rules || offer
            ? playEpisode({
                rules: rules ?? NO_RULES,
                speakers,
                prompt,
                texts: prompt.dialogue ?? NO_TEXTS,
                extras,
                trial,
                tools: toolsFor(instance),
              })
            : takeTurn(model, { before: prompt.before, prompt: prompt.text, ...extras }, trial),
          ({ ending }) => {
            if (ending) endings[ending] = (endings[ending] ?? 0) + 1;
            return advance;
          },
        );

      // An episode waits for one participant at a time, so it takes this many episodes to keep all their servers busy.
      const atOnce = caller.maxInFlight * (1 + Rec.size(simulated ?? {}));
      const numbers = Arr.range(0, trials - 1);
      const replies = Records.mapConcurrently(
        Records.join(inputs, atOnce),
        ({ prompts, offered, media, instances }) =>
          forEachConcurrently(
            numbers,
            (trial) =>
              trialOf(
                prompts,
                {
                  options: offered?.options,
                  media: media?.parts,
                  order: media?.order,
                  fields: instances && seenFields(seen, instances),
                  tools: definitions,
                },
                trial,
                instances,
              ),
            atOnce,
          ).pipe(Effect.map((done): Replies => ({ id: prompts.id, trials: done }))),
        atOnce,
      );
      return {
        output: yield* Records.write(replies),
        facts: { ...factsOf(model), others: Rec.map(others, factsOf), endings },
        incomplete: Object.values(speakers).some(({ counter }) => counter.counts.missing > 0),
      };
    }),

  isStillValid: (facts, { caller, simulated, tools }) =>
    Effect.every(Object.entries({ ...simulated, ...tools, [MODEL]: caller }), ([speaker, its]) =>
      noneAskedSince(its, (facts.others[speaker] ?? facts).unasked),
    ),
};
