// The request stage: it gets a recorded reply for each prompt and trial. That takes one turn, or an episode of several.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { forEachConcurrently } from "../../base/concurrency.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import * as Records from "../../cache/records.ts";
import { type Caller, noneAskedSince } from "../../models/caller.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { MODEL, type TurnRules } from "../dialogue.ts";
import type { Ending, Instance, Media, Options, Prompt, Replies, Trial } from "../records.ts";
import { type Episode, playEpisode } from "./episode.ts";
import { type SeenColumns, seenFields } from "./seen-columns.ts";
import { factsOf, type SpeakerFacts, simulatedSpeaker, takeTurn, testedSpeaker } from "./speaker.ts";

type Config = {
  caller: Caller;
  trials: number;
  stop: readonly string[];
  seen: SeenColumns;
  /** Null if each prompt gets a single reply. */
  rules: TurnRules | null;
  simulated: Readonly<Record<string, Caller>> | null;
};
type Inputs = {
  prompts: Records.Records<Prompt>;
  offered?: Records.Records<Options>;
  media?: Records.Records<Media>;
  instances?: Records.Records<Instance>;
};

export type RequestFacts = SpeakerFacts & {
  readonly simulated: Readonly<Record<string, SpeakerFacts>>;
  /** How many episodes ended in each way. */
  readonly endings: Readonly<Partial<Record<Ending, number>>>;
};

export const request: Stage<Config, Inputs, Records.Records<Replies>, RequestFacts, LedgerError> = {
  name: "request",
  run: ({ caller, trials, stop, seen, rules, simulated }, inputs, advance) =>
    Effect.gen(function* () {
      const model = testedSpeaker(caller, stop);
      const others = Rec.map(simulated ?? {}, simulatedSpeaker);
      const speakers = { ...others, [MODEL]: model };
      const endings: Partial<Record<Ending, number>> = {};

      const trialOf = (prompt: Prompt, extras: Episode["extras"], trial: number): Effect.Effect<Trial, LedgerError> =>
        Effect.tap(
          rules && prompt.dialogue
            ? playEpisode({ rules, speakers, prompt, texts: prompt.dialogue, extras, trial })
            : takeTurn(model, { before: prompt.before, prompt: prompt.text, ...extras }, trial),
          ({ ending }) => {
            if (ending) endings[ending] = (endings[ending] ?? 0) + 1;
            return advance;
          },
        );

      // An episode waits for one participant at a time, so it takes this many episodes to keep all their servers busy.
      const atOnce = caller.maxInFlight * Rec.size(speakers);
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
                },
                trial,
              ),
            atOnce,
          ).pipe(Effect.map((done): Replies => ({ id: prompts.id, trials: done }))),
        atOnce,
      );
      return {
        output: yield* Records.write(replies),
        facts: { ...factsOf(model), simulated: Rec.map(others, factsOf), endings },
        incomplete: Object.values(speakers).some(({ counter }) => counter.counts.missing > 0),
      };
    }),

  isStillValid: (facts, { caller, simulated }) =>
    Effect.every(Object.entries({ ...simulated, [MODEL]: caller }), ([speaker, its]) =>
      noneAskedSince(its, (facts.simulated[speaker] ?? facts).unasked),
    ),
};
