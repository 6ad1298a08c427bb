// One participant in the request stage. It takes a turn by getting a recorded reply to a question, and counts its
// replies. A single request is one such turn, and an episode is several.
import * as Effect from "effect/Effect";
import type { RequestKey } from "../../cache/digest.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import type { Caller } from "../../models/caller.ts";
import type { Question } from "../../models/protocol.ts";
import type { Reply } from "../../models/reply.ts";
import { requestFor } from "../../models/request.ts";
import { ReplyCounter, type ReplyCounts } from "../calls.ts";
import { type Exchange, type Trial, textsOf } from "../records.ts";

export interface Speaker {
  readonly caller: Caller;
  readonly stop: readonly string[];
  /** Whether a recorded reply is of no use, so that `--retry-failed` asks for another. */
  readonly isUnusable: (reply: Reply) => boolean;
  readonly counter: ReplyCounter;
  /** For each unusable reply, the attempt that would come next. */
  readonly unasked: Set<RequestKey>;
}

export type SpeakerFacts = { readonly replies: ReplyCounts; readonly unasked: readonly RequestKey[] };

const newSpeaker = (caller: Caller, stop: readonly string[], isUnusable: Speaker["isUnusable"]): Speaker => ({
  caller,
  stop,
  isUnusable,
  counter: new ReplyCounter(),
  unasked: new Set(),
});

/** A prompt that was too long can succeed later, once the server's context window has been enlarged. */
export const testedSpeaker = (caller: Caller, stop: readonly string[]): Speaker =>
  newSpeaker(caller, stop, ({ outcome }) => outcome === "too_long");

/** A simulated participant that refuses or says nothing has not played its part. One that is cut off has. */
export const simulatedSpeaker = (caller: Caller): Speaker =>
  newSpeaker(caller, [], ({ outcome, text }) => !["answered", "truncated"].includes(outcome) || text.trim() === "");

/** A tool that fails gives no reply at all, so each result that is recorded is of use. */
export const toolRunner = (caller: Caller): Speaker => newSpeaker(caller, [], () => false);

export const factsOf = ({ counter, unasked }: Speaker): SpeakerFacts => ({
  replies: counter.counts,
  unasked: [...unasked].sort(),
});

/** Not every model can be sent stop sequences, so every answer is cut here. */
const cutAnswers = (reply: Reply, stop: readonly string[]): Pick<Trial, "answers"> => {
  const texts = textsOf(reply);
  const answers = texts.map((text) =>
    text.slice(0, Math.min(text.length, ...stop.map((sequence) => text.indexOf(sequence)).filter((at) => at !== -1))),
  );
  return answers.some((answer, index) => answer !== texts[index]) ? { answers } : {};
};

export const takeTurn = (
  { caller, stop, isUnusable, counter, unasked }: Speaker,
  question: Question,
  trial: number,
): Effect.Effect<Trial, LedgerError> =>
  Effect.gen(function* () {
    const earlier: Exchange[] = [];
    for (;;) {
      const asked = requestFor(caller.target, question, { trial, attempt: earlier.length });
      const reply = yield* caller.ask(asked);
      const exchange = { request: asked.key, reply: reply ?? null };
      if (reply && isUnusable(reply)) {
        const next = requestFor(caller.target, question, { trial, attempt: earlier.length + 1 }).key;
        if ((caller.retryFailed && !caller.isNew(asked.key)) || (yield* caller.isRecorded(next))) {
          earlier.push(exchange);
          continue;
        }
        unasked.add(next);
      }
      counter.add(asked, reply);
      return { ...exchange, ...(reply && cutAnswers(reply, stop)), ...(earlier.length > 0 && { earlier }) };
    }
  });
