// The request stage: it gets a recorded reply for each prompt and trial.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { forEachConcurrently } from "../../base/concurrency.ts";
import type { RequestKey } from "../../cache/digest.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import * as Records from "../../cache/records.ts";
import { type Caller, noneAskedSince } from "../../models/caller.ts";
import type { Question } from "../../models/protocol.ts";
import type { Reply } from "../../models/reply.ts";
import { type Request, requestFor } from "../../models/request.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { ReplyCounter, type ReplyCounts } from "../calls.ts";
import {
  type Exchange,
  type Instance,
  type Media,
  type Options,
  type Prompt,
  type Replies,
  type Trial,
  textsOf,
} from "../records.ts";

import { type SeenColumns, seenFields } from "./seen-columns.ts";

type Config = { caller: Caller; trials: number; stop: readonly string[]; seen: SeenColumns };
type Inputs = {
  prompts: Records.Records<Prompt>;
  offered?: Records.Records<Options>;
  media?: Records.Records<Media>;
  instances?: Records.Records<Instance>;
};

export type RequestFacts = {
  readonly replies: ReplyCounts;
  /** For each prompt that was too long, the attempt that would come next. */
  readonly unasked: readonly RequestKey[];
};

/** Not every model can be sent stop sequences, so every answer is cut here. */
const cutAnswers = (reply: Reply, stop: readonly string[]): Pick<Trial, "answers"> => {
  const texts = textsOf(reply);
  const answers = texts.map((text) =>
    text.slice(0, Math.min(text.length, ...stop.map((sequence) => text.indexOf(sequence)).filter((at) => at !== -1))),
  );
  return answers.some((answer, index) => answer !== texts[index]) ? { answers } : {};
};

export const request: Stage<Config, Inputs, Records.Records<Replies>, RequestFacts, LedgerError> = {
  name: "request",
  run: ({ caller, trials, stop, seen }, inputs, advance) =>
    Effect.gen(function* () {
      const counter = new ReplyCounter();
      const unasked = new Set<RequestKey>();

      const trialOf = (question: Question, trial: number): Effect.Effect<Trial, LedgerError> =>
        Effect.gen(function* () {
          const earlier: Exchange[] = [];
          const attempt = (number: number): Request => requestFor(caller.target, question, { trial, attempt: number });
          for (;;) {
            const asked = attempt(earlier.length);
            const reply = yield* caller.ask(asked);
            const exchange = { request: asked.key, reply: reply ?? null };
            // The server's context window may have been enlarged since, so a later attempt can succeed.
            if (reply?.outcome === "too_long") {
              const next = attempt(earlier.length + 1).key;
              if ((caller.retryFailed && !caller.isNew(asked.key)) || (yield* caller.isRecorded(next))) {
                earlier.push(exchange);
                continue;
              }
              unasked.add(next);
            }
            counter.add(asked, reply);
            yield* advance;
            return { ...exchange, ...(reply && cutAnswers(reply, stop)), ...(earlier.length > 0 && { earlier }) };
          }
        });

      const turns = Arr.range(0, trials - 1);
      const replies = Records.mapConcurrently(
        Records.join(inputs),
        ({ prompts: { id, text, before }, offered, media, instances }) =>
          forEachConcurrently(
            turns,
            (trial) =>
              trialOf(
                {
                  before,
                  prompt: text,
                  options: offered?.options,
                  media: media?.parts,
                  fields: instances && seenFields(seen, instances),
                },
                trial,
              ),
            caller.maxInFlight,
          ).pipe(Effect.map((done): Replies => ({ id, trials: done }))),
        caller.maxInFlight,
      );
      const output = yield* Records.write(replies);
      return {
        output,
        facts: { replies: counter.counts, unasked: [...unasked].sort() },
        incomplete: counter.counts.missing > 0,
      };
    }),

  isStillValid: ({ unasked }, { caller }) => noneAskedSince(caller, unasked),
};
