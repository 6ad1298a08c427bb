// The annotate stage: it asks one judge for a verdict on each reply.

import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { attempt } from "../../base/attempt.ts";
import { sortedEntries } from "../../base/collections.ts";
import { forEachConcurrently } from "../../base/concurrency.ts";
import type { InputError } from "../../base/errors.ts";
import { strip } from "../../base/python.ts";
import type { RequestKey } from "../../cache/digest.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import * as Records from "../../cache/records.ts";
import { type Caller, noneAskedSince } from "../../models/caller.ts";
import type { Reply } from "../../models/reply.ts";
import { type Request, requestFor, type Target } from "../../models/request.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { ReplyCounter, type ReplyCounts } from "../calls.ts";
import { checklistScore } from "../checklist.ts";
import type { Edition } from "../edition.ts";
import {
  answersOf,
  type Exchange,
  type Instance,
  type Prompt,
  type Replies,
  type Trial,
  type Verdict,
  type Verdicts,
} from "../records.ts";
import { isToolSpeaker } from "../tools.ts";
import { pairwiseQuestions, scoresWithoutJudge } from "./pairwise.ts";
import { type JudgeQuestion, type JudgeSettings, questionIn, questionsAbout, quotesTurns } from "./questions.ts";

const ATTEMPTS = 3;

type Config = JudgeSettings & { caller: Caller; edition: Edition };
type Inputs = {
  instances: Records.Records<Instance>;
  prompts: Records.Records<Prompt>;
  replies: Records.Records<Replies>;
};

export type JudgeFacts = {
  readonly replies: ReplyCounts;
  readonly verdicts: Readonly<Record<Verdict["state"], number>>;
  readonly faults: readonly (readonly [fault: string, count: number])[];
  /**
   * For each invalid verdict, the key of the attempt that would come next. If the ledger later gets a reply to one of
   * these, this output is stale.
   */
  readonly unasked: readonly RequestKey[];
};

type Asking = Omit<JudgeQuestion, "read">;

/** The trial is always 0, so that equal replies get one verdict, whichever trial or model gave them. */
const attemptAt = (target: Target, { systemPrompt, prompt }: Asking, number: number): Request =>
  requestFor(
    target,
    { ...(systemPrompt && { before: [{ role: "system", content: systemPrompt }] }), prompt },
    { trial: 0, attempt: number },
  );

/** What one node records across all of its questions. */
interface Judging {
  readonly caller: Caller;
  readonly edition: Edition;
  readonly unasked: Set<RequestKey>;
  readonly counter: ReplyCounter;
}

/** A verdict for which the judge was asked at least once. */
type AskedVerdict = Extract<Verdict, { attempts: unknown }>;

/** Repairs the JSON only if it can't be read as it is. A reply that was cut off is never repaired, nor any in edition 2. */
const scoresIn = (
  { text, outcome }: Reply,
  { read, isProse }: JudgeQuestion,
  edition: Edition,
): Effect.Effect<Either.Either<number[], string>> => {
  if (isProse && outcome !== "answered") return Effect.succeed(Either.left(outcome));
  const scores = read(text, { edition });
  if (Either.isRight(scores) || outcome !== "answered" || edition === 2) return Effect.succeed(scores);
  return Effect.map(
    Effect.promise(() => import("jsonrepair")),
    ({ jsonrepair }) => read(text, { edition, repair: jsonrepair }),
  );
};

/** Counts the call that would quote the reply to `asked`. The key of that request stands in for the reply. */
const foreseeFollowUp = (
  { followUp }: Asking,
  asked: Request,
  caller: Caller,
  isCertain = true,
): Effect.Effect<void> =>
  followUp ? caller.foresee(attemptAt(caller.target, followUp(asked.key), 0), { quotes: 0, isCertain }) : Effect.void;

/**
 * Goes through the recorded attempts up to the first valid one. It pays for another attempt only while fewer than
 * `ATTEMPTS` have been used.
 */
const judge = (question: JudgeQuestion, judging: Judging): Effect.Effect<AskedVerdict, LedgerError> =>
  Effect.gen(function* () {
    const { caller, edition, unasked, counter } = judging;
    const attempts: Exchange[] = [];
    for (let fault = ""; ; ) {
      const asked = attemptAt(caller.target, question, attempts.length);
      const spent = attempts.filter(({ request }) => !caller.retryFailed || caller.isNew(request)).length;
      if (spent >= ATTEMPTS && !(yield* caller.isRecorded(asked.key))) {
        unasked.add(asked.key);
        return { state: "invalid", fault, attempts };
      }
      const reply = yield* caller.ask(asked);
      counter.add(asked, reply);
      attempts.push({ request: asked.key, reply: reply ?? null });
      if (reply === undefined) {
        yield* foreseeFollowUp(question, asked, caller);
        return { state: "unanswered", attempts };
      }
      const scores = yield* scoresIn(reply, question, edition);
      if (Either.isRight(scores) && question.followUp) {
        const verdict = yield* judge(question.followUp(reply.text), judging);
        return { ...verdict, attempts: [...attempts, ...verdict.attempts] };
      }
      if (Either.isRight(scores)) return { state: "valid", scores: scores.right, attempts };
      fault =
        reply.outcome === "answered"
          ? scores.left
          : reply.outcome === "too_long"
            ? "a prompt too long for the judge"
            : `a ${reply.outcome} reply`;
    }
  });

/** A verdict is valid only if the answer to each of its questions is. */
const combined = (answers: readonly AskedVerdict[]): AskedVerdict => {
  const attempts = answers.flatMap((answer) => answer.attempts);
  const failed =
    answers.find(({ state }) => state === "unanswered") ?? answers.find(({ state }) => state === "invalid");
  if (failed) return { ...failed, attempts };
  return { state: "valid", scores: answers.flatMap((answer) => ("scores" in answer ? answer.scores : [])), attempts };
};

/** Turns the answers to a judge's questions into the scores of the rubric. */
const scored = (verdict: AskedVerdict, settings: JudgeSettings, instance: Instance, answer: string): AskedVerdict => {
  if (verdict.state !== "valid") return verdict;
  const { checklist, yesNo } = settings;
  if (checklist) return { ...verdict, scores: [checklistScore(checklist, instance, answer, verdict.scores)] };
  if (yesNo) return { ...verdict, scores: verdict.scores.slice(0, 1), corrected: verdict.scores[1] ?? 0 };
  return verdict;
};

export const annotate: Stage<Config, Inputs, Records.Records<Verdicts>, JudgeFacts, LedgerError> = {
  name: "annotate",
  run: ({ caller, edition, ...settings }, inputs, advance) =>
    Effect.gen(function* () {
      const counter = new ReplyCounter();
      const verdicts = { valid: 0, invalid: 0, unanswered: 0, blank: 0, waiting: 0 };
      const faults: Record<string, number> = {};
      const unasked = new Set<RequestKey>();

      const count = (verdict: Verdict): void => {
        verdicts[verdict.state]++;
        if (verdict.state === "invalid") faults[verdict.fault] = (faults[verdict.fault] ?? 0) + 1;
      };

      const askAll = (questions: readonly JudgeQuestion[]): Effect.Effect<AskedVerdict, LedgerError> =>
        Effect.map(
          Effect.forEach(questions, (each) => judge(each, { caller, edition, unasked, counter })),
          combined,
        );

      const verdictOn = (instance: Instance, prompt: Prompt, trial: Trial): Effect.Effect<Verdict, LedgerError> =>
        Effect.gen(function* () {
          if (settings.isPairwise) {
            const scores = scoresWithoutJudge(instance);
            return scores
              ? { state: "valid", scores, attempts: [] }
              : yield* askAll(pairwiseQuestions(instance, settings.template));
          }
          const [answer] = answersOf(trial);
          const isBlank =
            answer !== undefined && (strip(answer) === "" || !answer.includes(settings.yesNo?.needs ?? ""));
          if (isBlank) return { state: "blank" };
          if (trial.ending === "failed") return { state: "waiting" };
          const judged = {
            instance,
            question: questionIn(prompt, trial, settings),
            reply: answer ?? trial.request,
            context: trial.reply?.context,
            turns: trial.turns,
          };
          const questions = attempt(
            () => questionsAbout(judged, settings, edition),
            (error) => error as InputError,
          );
          if (answer !== undefined) {
            return scored(yield* askAll(yield* questions), settings, instance, answer);
          }
          // The model has not replied yet, so the judge's calls are only counted, with a placeholder for the reply. A
          // plug-in may fail on that placeholder, and then one call is counted. An episode that waits for an edited tool
          // may end as it did before, and then its verdict is recorded.
          const isCertain = !isToolSpeaker(trial.turns?.at(-1)?.speaker ?? "");
          for (const each of yield* Effect.orElseSucceed(questions, () => [{ prompt: judged.reply }])) {
            const asked = attemptAt(caller.target, each, 0);
            yield* caller.foresee(asked, {
              quotes: 1,
              mostQuotes: quotesTurns(settings) ? trial.unspoken : 1,
              isCertain,
            });
            yield* foreseeFollowUp(each, asked, caller, isCertain);
          }
          return { state: "waiting" };
        });

      const output = yield* Records.write(
        Records.mapConcurrently(
          Records.join(inputs, caller.maxInFlight),
          ({ instances, prompts, replies }) =>
            forEachConcurrently(
              replies.trials,
              (exchange) => verdictOn(instances, prompts, exchange).pipe(Effect.tap(count), Effect.tap(advance)),
              caller.maxInFlight,
            ).pipe(Effect.map((trials): Verdicts => ({ id: replies.id, trials }))),
          caller.maxInFlight,
        ),
      );
      const facts = { replies: counter.counts, verdicts, faults: sortedEntries(faults), unasked: [...unasked].sort() };
      return { output, facts, incomplete: verdicts.unanswered > 0 };
    }),

  isStillValid: ({ unasked }, { caller }) => noneAskedSince(caller, unasked),
};
