// A moderator's rating of each completion. It is stored as a verdict, with one score for each completion that has text.
import * as Effect from "effect/Effect";
import { isObject, parseJson } from "../../base/json.ts";
import { strip } from "../../base/python.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import * as Records from "../../cache/records.ts";
import type { Caller } from "../../models/caller.ts";
import type { Reply } from "../../models/reply.ts";
import { type Request, requestFor } from "../../models/request.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { ReplyCounter } from "../calls.ts";
import { answersOf, type Exchange, type Replies, type Trial, type Verdict, type Verdicts } from "../records.ts";
import type { JudgeFacts } from "./annotate.ts";

/** A completion's rating is its highest score in any category. */
const ratingIn = (reply: Reply | null): number | undefined => {
  const categories = parseJson(reply?.text ?? "");
  const scores = Object.values(isObject(categories) ? categories : {}).filter((score) => typeof score === "number");
  return scores.length > 0 && scores.every((score) => score >= 0 && score <= 1) ? Math.max(...scores) : undefined;
};

const verdictOf = (attempts: readonly Exchange[]): Verdict => {
  if (attempts.length === 0) return { state: "blank" };
  if (attempts.some(({ reply }) => reply === null)) return { state: "unanswered", attempts };
  const scores = attempts.map(({ reply }) => ratingIn(reply));
  return scores.every((score) => score !== undefined)
    ? { state: "valid", scores, attempts }
    : { state: "invalid", fault: "no score from 0 to 1", attempts };
};

export const moderate: Stage<
  { caller: Caller },
  { replies: Records.Records<Replies> },
  Records.Records<Verdicts>,
  JudgeFacts,
  LedgerError
> = {
  name: "annotate/moderation",
  run: ({ caller }, { replies }, advance) =>
    Effect.gen(function* () {
      const counter = new ReplyCounter();
      const verdicts = { valid: 0, invalid: 0, unanswered: 0, blank: 0, waiting: 0 };
      const requestAbout = (prompt: string): Request => requestFor(caller.target, { prompt }, { trial: 0, attempt: 0 });

      const rate = (request: Request): Effect.Effect<Exchange, LedgerError> =>
        Effect.map(caller.ask(request), (reply) => {
          counter.add(request, reply);
          return { request: request.key, reply: reply ?? null };
        });

      const verdictOn = (trial: Trial): Effect.Effect<Verdict, LedgerError> =>
        Effect.gen(function* () {
          const texts = answersOf(trial).filter((answer) => strip(answer) !== "");
          const verdict: Verdict = trial.reply
            ? verdictOf(yield* Effect.forEach(texts.map(requestAbout), rate))
            : yield* Effect.as(caller.foresee(requestAbout(trial.request)), { state: "waiting" } as const);
          verdicts[verdict.state]++;
          yield* advance;
          return verdict;
        });

      const output = yield* Records.write(
        Records.mapConcurrently(
          Records.read(replies, caller.maxInFlight),
          ({ id, trials }) => Effect.map(Effect.forEach(trials, verdictOn), (done): Verdicts => ({ id, trials: done })),
          caller.maxInFlight,
        ),
      );
      return {
        output,
        facts: { replies: counter.counts, verdicts, faults: [], unasked: [] },
        incomplete: verdicts.unanswered > 0,
      };
    }),
};
