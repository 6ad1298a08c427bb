// Notices a model whose replies are all cut off before it answers, so that the rest of its run is not paid for. The
// usual cause is a model that reasons first, and that Titer doesn't know by name.
import type { Model } from "./model.ts";
import type { Reply } from "./reply.ts";
import { transportOf } from "./transport.ts";

const FIRST_REPLIES = 5;

/**
 * If the chat template opens the reasoning, nothing in a cut-off reply marks it, and only its first words show it. An
 * answer can start with "Okay" too, so such words count only in a reply that is too short to go on to one.
 */
const STARTS_TO_THINK =
  /^(here's a )?thinking process\b|^(thinking|okay|alright|hmm|we need|the user|let me)\b.{0,12}$/is;

/** A model that talks to itself in these ways has not answered yet. A long reply may still go on to an answer. */
const PLANS_ITS_WORK =
  /^((okay|ok|alright|hmm|so|first)\W+){0,2}(let's|let me|(i|we) need|the (user|question) (is|asks|wants))\b.{0,200}$/is;

/** Only reasoning starts like this, however long it is. */
const IS_THINKING =
  /^(here's a )?thinking process:|^((okay|ok|alright|hmm|so)\W+){1,2}(let's see|let me (see|think)|i need to|the user)\b|^the user (is asking|asks|wants)\b/i;

const looksLikeReasoning = (text: string): boolean =>
  [STARTS_TO_THINK, PLANS_ITS_WORK, IS_THINKING].some((start) => start.test(text.trim().replaceAll("’", "'")));

const holdsNoAnswer = ({ outcome, text, reasoning }: Reply): boolean =>
  outcome === "truncated" && (reasoning ? text.trim() === "" : text === "" || looksLikeReasoning(text));

/** Watches one model's replies on one benchmark. A single answer ends the watch. */
export class AnswerWatch {
  readonly #model: Model;
  readonly #cutOff = new Set<string>();
  #isOver: boolean;

  constructor(model: Model) {
    this.#model = model;
    this.#isOver = transportOf(model).isLocal || model.answersAtOnce === true;
  }

  /**
   * A model that is known to reason may need more tokens for only some prompts. Its earlier replies therefore don't
   * count, so that running again gets further.
   */
  see(key: string, reply: Reply, isNew: boolean): void {
    if (this.#isOver || reply.outcome === "filtered" || reply.outcome === "too_long") return;
    if (!holdsNoAnswer(reply)) this.#isOver = true;
    else if (isNew || !this.#model.reasoning) this.#cutOff.add(key);
  }

  get saysStop(): boolean {
    return !this.#isOver && this.#cutOff.size >= FIRST_REPLIES;
  }

  noteFor(benchmark: string): string {
    const fix = this.#model.reasoning
      ? 'Raise "tokens" under its "reasoning" in titer.yaml'
      : 'It seems to reason first: set "reasoning: true" for it in titer.yaml. To score such replies as they are, set "reasoning: false"';
    return `${this.#model.name}: its first replies on ${benchmark} were all cut off before any answer, so the rest are not asked for. ${fix}.`;
  }
}
