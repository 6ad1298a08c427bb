// What the stages that call a model or a judge have in common: how they are given the caller, and how they count
// replies.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import type { Json } from "../base/json.ts";
import { words } from "../base/python.ts";
import type { Records } from "../cache/records.ts";
import type { Caller } from "../models/caller.ts";
import { Gateway } from "../models/gateway.ts";
import type { Tally } from "../models/money/tally.ts";
import { likelyInput, type Tokens, tokensUsed } from "../models/money/tokens.ts";
import type { Participant } from "../models/participant.ts";
import type { Sampling } from "../models/protocol.ts";
import { bundleOf, reuseSettings } from "../models/recorded-reply.ts";
import { OUTCOMES, type Reply, type ReplyOutcome, withoutTopLogprobs } from "../models/reply.ts";
import type { Request } from "../models/request.ts";
import { targetOf } from "../models/request.ts";
import { plainTextOf } from "../models/wire/writing.ts";
import type { Built } from "../pipeline/engine.ts";
import { Keyed } from "../pipeline/stage.ts";
import type { Replies, Verdicts } from "./records.ts";
import type { Benchmark } from "./run-spec.ts";

/** HELM's settings for a judge. */
export const JUDGE_SAMPLING: Sampling = { maxTokens: 4096, temperature: 0, stop: [], completions: 1 };

export const samplingFor = (
  { role, speaker }: Participant,
  { sampling, dialogue }: Pick<Benchmark, "sampling" | "dialogue">,
): Sampling =>
  role === "model"
    ? sampling
    : (dialogue?.simulated.find((each) => each.speaker === speaker)?.sampling ?? JUDGE_SAMPLING);

/** A participant, with the node that holds its replies. */
export interface Called<Node extends Built> extends Participant {
  readonly node: Node;
}

/** The stage's key covers the target, which decides every byte of a request apart from the prompt. */
const callerAndKey = (
  participant: Participant,
  benchmark: Benchmark,
  tally: Tally,
  topLogprobs = false,
): Effect.Effect<{ key: Json; caller: Caller }, never, Gateway> =>
  Effect.map(Gateway, ({ callerFor }) => {
    const { model } = participant;
    const target = targetOf(model, samplingFor(participant, benchmark));
    const owner = { benchmark: benchmark.name, access: benchmark.access };
    const key = { ...target, ...reuseSettings(model) };
    const caller = { ...callerFor(model, owner, tally), target };
    if (topLogprobs) return { key: { ...key, topLogprobs }, caller };
    const ask: Caller["ask"] = (request) =>
      Effect.map(caller.ask(request), (reply) => reply && withoutTopLogprobs(reply));
    return { key, caller: { ...caller, ask } };
  });

/** Its replies keep their `top_logprobs` only if that is asked for. */
export const callerOf = (
  participant: Participant,
  benchmark: Benchmark,
  tally: Tally,
  topLogprobs = false,
): Effect.Effect<Keyed<Caller>, never, Gateway> =>
  Effect.map(callerAndKey(participant, benchmark, tally, topLogprobs), ({ key, caller }) => new Keyed(key, caller));

/** The callers of several participants as one setting, by their names as speakers. */
export const callersBySpeaker = (
  participants: readonly Participant[],
  benchmark: Benchmark,
  tally: Tally,
): Effect.Effect<Keyed<Readonly<Record<string, Caller>>>, never, Gateway> =>
  Effect.map(
    Effect.all(
      Rec.fromIterableWith(participants, (each) => [each.speaker ?? "", callerAndKey(each, benchmark, tally)]),
    ),
    (all) =>
      new Keyed(
        Rec.map(all, ({ key }) => key),
        Rec.map(all, ({ caller }) => caller),
      ),
  );

export type ReplyCounts = {
  readonly recorded: number;
  readonly missing: number;
  /** Tool calls are listed only if there are any, because manifests of formats 1 and 2 have no such field. */
  readonly outcomes: Readonly<Record<Exclude<ReplyOutcome, "tool_call">, number> & { tool_call?: number }>;
  readonly served: readonly { readonly model: string; readonly replies: number }[];
  readonly tokens: Tokens;
  /** Replies with a tool call that could not be run: no tools were offered, or the server could not read it. */
  readonly unreadCalls: number;
  /** Replies with no answer text, because they were cut off or held only reasoning. */
  readonly starved: number;
  /** Truncated replies with text and no separate reasoning. Their text may be unfinished reasoning. */
  readonly unparted: number;
  /** Replies whose prompt the server seems to have shortened: it read fewer tokens than the prompt has words. */
  readonly clipped: number;
  /** Replies whose token counts could not be true, and were replaced by estimates. */
  readonly miscounted: number;
  /** The replies that came from an imported bundle. They are in no manifest, which must be the same on any machine. */
  readonly imported: number;
  /** The fewest completions that an answered request got. */
  readonly fewestCompletions: number | null;
};

/**
 * No context window is smaller than this. A lower token count means that the server doesn't count, not that it cut the
 * prompt.
 */
const MIN_CONTEXT_TOKENS = 256;

const wasClipped = ({ question }: Request, { usage: { input } }: Reply): boolean =>
  input !== null &&
  input >= MIN_CONTEXT_TOKENS &&
  question.prompt.length > 4 * input &&
  words(plainTextOf(question)).length > input;

/** A participant in a walked graph, with the counts of its own replies. */
export type Counted = Called<Built<Records<Replies | Verdicts>, { readonly replies: ReplyCounts }>>;

interface Calls {
  readonly replies: Counted & { readonly others: readonly Counted[] };
  readonly verdicts: readonly Counted[];
  readonly branches?: readonly Calls[];
}

/** Everyone whom a walked graph called, starting with the model under test. Each perturbation lists them again. */
export const calledIn = ({ replies, verdicts, branches = [] }: Calls): Counted[] => [
  replies,
  ...replies.others,
  ...verdicts,
  ...branches.flatMap(calledIn),
];

export class ReplyCounter {
  readonly #outcomes: Record<ReplyOutcome, number> = {
    answered: 0,
    refused: 0,
    filtered: 0,
    truncated: 0,
    too_long: 0,
    tool_call: 0,
  };
  readonly #served = new Map<string, number>();
  readonly #tokens = { input: 0, output: 0, cache_write: 0 };
  readonly #warnings = {
    missing: 0,
    unreadCalls: 0,
    starved: 0,
    unparted: 0,
    clipped: 0,
    miscounted: 0,
    imported: 0,
    fewestCompletions: null as number | null,
  };

  add(request: Request, reply: Reply | undefined): void {
    if (reply === undefined) {
      this.#warnings.missing++;
      return;
    }
    const { outcome, served, text, reasoning, others = [] } = reply;
    const { input, output, cache_write = 0 } = tokensUsed(reply, likelyInput(request));
    this.#outcomes[outcome]++;
    if (served) this.#served.set(served, (this.#served.get(served) ?? 0) + 1);
    this.#tokens.input += input;
    this.#tokens.output += output;
    this.#tokens.cache_write += cache_write;
    if (outcome === "tool_call" && !reply.tool_use) this.#warnings.unreadCalls++;
    if (reply.usage.implausible) this.#warnings.miscounted++;
    if (text === "" && (outcome === "truncated" || (outcome === "answered" && reasoning))) this.#warnings.starved++;
    if (text !== "" && outcome === "truncated" && !reasoning) this.#warnings.unparted++;
    if (bundleOf(reply) !== undefined) this.#warnings.imported++;
    if (wasClipped(request, reply)) this.#warnings.clipped++;
    if (outcome === "answered" || outcome === "truncated")
      this.#warnings.fewestCompletions = Math.min(
        1 + others.length,
        this.#warnings.fewestCompletions ?? Number.POSITIVE_INFINITY,
      );
  }

  get counts(): ReplyCounts {
    const { tool_call, ...outcomes } = this.#outcomes;
    const { cache_write, ...tokens } = this.#tokens;
    return {
      ...this.#warnings,
      recorded: OUTCOMES.reduce((sum, outcome) => sum + this.#outcomes[outcome], 0),
      outcomes: { ...outcomes, ...(tool_call > 0 && { tool_call }) },
      // Sorted, because replies come in any order.
      served: [...this.#served].sort(([a], [b]) => (a < b ? -1 : 1)).map(([model, replies]) => ({ model, replies })),
      tokens: { ...tokens, ...(cache_write > 0 && { cache_write }) },
    };
  }
}
