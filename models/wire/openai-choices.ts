// What OpenAI's chat and text completions share: a list of choices, with usage beside it.
import * as Arr from "effect/Array";
import * as Schema from "effect/Schema";
import type { Protocol } from "../protocol.ts";
import { type RawCompletion, type ReplyOutcome, replyOf } from "../reply.ts";
import { MaybeCount, MaybeText, maybe, reader } from "./reading.ts";

const Part = Schema.Struct({ type: MaybeText, text: MaybeText });

const Choice = Schema.Struct({
  index: MaybeCount,
  finish_reason: MaybeText,
  text: MaybeText,
  message: maybe(
    Schema.Struct({
      content: maybe(Schema.Union(Schema.String, Schema.Array(Part))),
      refusal: MaybeText,
      reasoning_content: MaybeText,
      reasoning: maybe(Schema.Unknown),
    }),
  ),
  logprobs: maybe(
    Schema.Struct({
      content: maybe(Schema.Array(Schema.Struct({ token: MaybeText, logprob: MaybeCount }))),
      tokens: maybe(Schema.Array(Schema.String)),
      token_logprobs: maybe(Schema.Array(Schema.NullOr(Schema.Number))),
    }),
  ),
});
type Choice = typeof Choice.Type;

const Choices = Schema.Struct({
  model: MaybeText,
  choices: Schema.NonEmptyArray(Choice),
  usage: maybe(Schema.Struct({ prompt_tokens: MaybeCount, completion_tokens: MaybeCount })),
});

const outcomeOf = ({ finish_reason, message }: Choice): ReplyOutcome => {
  if (finish_reason === "content_filter") return "filtered";
  if (message?.refusal) return "refused";
  return finish_reason === "length" || finish_reason === "model_length" ? "truncated" : "answered";
};

const draftOf = (choice: Choice): RawCompletion => {
  const { message, logprobs } = choice;
  const content = message?.content ?? choice.text ?? "";
  return {
    outcome: outcomeOf(choice),
    text:
      typeof content === "string"
        ? content
        : content.map(({ type, text }) => (type === "thinking" ? "" : (text ?? ""))).join(""),
    finish: choice.finish_reason,
    reasoning: message?.reasoning_content ?? (typeof message?.reasoning === "string" ? message.reasoning : undefined),
    logprobs:
      logprobs?.content?.map(({ token, logprob }) => [token, logprob]) ??
      logprobs?.tokens?.map((token, index) => [token, logprobs.token_logprobs?.[index]]),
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
    return replyOf(Arr.map(inOrder, draftOf), {
      input: usage?.prompt_tokens,
      output: usage?.completion_tokens,
      served: model,
    });
  });
