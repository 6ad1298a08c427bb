// What OpenAI's chat and text completions share: a list of choices, with usage beside it.
import * as Arr from "effect/Array";
import * as Schema from "effect/Schema";
import type { Protocol } from "../protocol.ts";
import type { RawCompletion, ReplyOutcome } from "../reply.ts";
import {
  Anything,
  generatedReply,
  incidental,
  joined,
  MaybeCount,
  MaybeText,
  maybe,
  outcomeOfFinish,
  reader,
} from "./reading.ts";
import { openaiUsage } from "./usage.ts";

const Part = Schema.Struct({
  type: MaybeText,
  text: MaybeText,
  /** Mistral nests the parts of its reasoning here. */
  thinking: incidental(Schema.Array(Schema.Struct({ text: MaybeText }))),
});
type Part = typeof Part.Type;

const Token = Schema.Struct({ token: MaybeText, logprob: MaybeCount });
export const OpenaiLogprobs = Schema.Array(
  Schema.Struct({ ...Token.fields, top_logprobs: incidental(Schema.Array(Token)) }),
);

export const topLogprobsIn = (tokens: typeof OpenaiLogprobs.Type): RawCompletion["topLogprobs"] =>
  tokens.map(({ top_logprobs }) => top_logprobs?.map(({ token, logprob }) => [token, logprob]));

const Choice = Schema.Struct({
  index: incidental(Schema.Number),
  finish_reason: MaybeText,
  text: MaybeText,
  message: maybe(
    Schema.Struct({
      content: maybe(Schema.Union(Schema.String, Schema.Array(Part))),
      refusal: MaybeText,
      reasoning_content: incidental(Schema.String),
      reasoning: incidental(Schema.String),
      tool_calls: incidental(Schema.Array(Schema.Unknown)),
      function_call: incidental(Schema.Struct({ name: Schema.NonEmptyString })),
    }),
  ),
  logprobs: incidental(
    Schema.Struct({
      content: maybe(OpenaiLogprobs),
      top_logprobs: incidental(
        Schema.Array(Schema.NullOr(Schema.Record({ key: Schema.String, value: Schema.Number }))),
      ),
      tokens: maybe(Schema.Array(Schema.String)),
      token_logprobs: maybe(Schema.Array(Schema.NullOr(Schema.Number))),
    }),
  ),
});
type Choice = typeof Choice.Type;

const Choices = Schema.Struct({
  model: incidental(Schema.String),
  choices: Schema.NonEmptyArray(Choice),
  usage: Anything,
});

const partsOf = ({ message, text }: Choice): readonly Part[] => {
  const content = message?.content ?? text;
  return typeof content === "string" ? [{ text: content }] : (content ?? []);
};

const isThought = ({ type }: Part): boolean => type === "thinking" || type === "reasoning";

const outcomeOf = (choice: Choice): ReplyOutcome => {
  const { finish_reason, message } = choice;
  const ending = outcomeOfFinish(finish_reason);
  if (ending === "filtered") return ending;
  if (message?.refusal || partsOf(choice).some(({ type }) => type === "refusal")) return "refused";
  return ending ?? (message?.tool_calls?.length || message?.function_call ? "tool_call" : "answered");
};

const draftOf = (choice: Choice): RawCompletion => {
  const { message, logprobs } = choice;
  const parts = partsOf(choice);
  const thoughts = parts.filter(isThought).flatMap((part) => part.thinking ?? [part]);
  return {
    outcome: outcomeOf(choice),
    text: joined(parts.filter((part) => !isThought(part)).map(({ text }) => text)),
    finish: choice.finish_reason,
    reasoning: message?.reasoning_content ?? message?.reasoning ?? joined(thoughts.map(({ text }) => text)),
    logprobs:
      logprobs?.content?.map(({ token, logprob }) => [token, logprob]) ??
      logprobs?.tokens?.map((token, index) => [token, logprobs.token_logprobs?.[index]]),
    topLogprobs: logprobs?.content
      ? topLogprobsIn(logprobs.content)
      : logprobs?.top_logprobs?.map((tokens) => Object.entries(tokens ?? {})),
  };
};

/** `answer` names the field that holds a choice's answer. A response in which it is missing is not a reply. */
export const readChoices = (answer: "message" | "text"): Protocol["read"] =>
  reader(Choices, ({ model, choices, usage }) => {
    if (choices.some((choice) => (choice[answer] ?? null) === null && outcomeOf(choice) !== "filtered"))
      return undefined;
    const inOrder = Arr.sort(
      choices,
      (a: Choice, b: Choice) => Math.sign((a.index ?? 0) - (b.index ?? 0)) as -1 | 0 | 1,
    );
    return generatedReply(inOrder.map(draftOf), openaiUsage(usage, "prompt_tokens", "completion_tokens"), model);
  });
