// Finds the part of a reply that answers the question that was asked. A model may go on to write another question and
// answer that too, or to write both sides of a conversation.
import { visibleText } from "../../../base/visible-text.ts";

/** A chat template's token that ends the model's turn or starts someone else's. */
const END_OF_TURN =
  /<\|(?:im_end|eot_id|end|endoftext|end_of_text|return|user)\|>|<\|im_start\|>user|<end_of_turn>|<start_of_turn>user|<\/s>|<eos>|\[INST\]/;
const BOX_TOKENS = /<\|begin_of_box\|>(.{0,500}?)<\|end_of_box\|>/g;

/** The model's own turn, without characters that can't be seen. */
export const ownTurn = (reply: string): string =>
  (visibleText(reply).split(END_OF_TURN, 1)[0] ?? "").replace(BOX_TOKENS, "\\boxed{$1}");

const QUESTION = "(?:(?:Next|New|Another|Follow-up) [Qq]|Q)uestion|QUESTION";
const NUMBER = String.raw`(?: ?#?\d{1,4})?`;
const NEW_QUESTION = new RegExp(
  [
    String.raw`(?<=^|[.)] |^\w |[#>-] ?)(?:${QUESTION})${NUMBER} ?:`,
    `^[#> -]{0,8}(?:(?:Q|question)${NUMBER}|Human|HUMAN|User|USER|Instruction) ?:`,
    "^<question>",
  ].join("|"),
  "m",
);

/** Takes text that has been through `plainText`. */
export const beforeNewQuestion = (text: string): string =>
  (text.split(NEW_QUESTION, 1)[0] ?? "").replace(/(?<=^|\s)[#>-]{1,8} ?$/, "").trim();

const NEXT_ITEM = new RegExp(
  [
    // A heading that starts another item of a few-shot prompt.
    `^#{0,6}(?:(?:${QUESTION})${NUMBER}(?:[.)]|$)|Q\\d{1,4}[.)]|(?:Problem|Exercise|Example|Input|Text|Context|Passage|Abstract|Case)${NUMBER} ?:)`,
    // A question on a line of its own, with its answer on the next.
    String.raw`^.*\?\n#{0,6}(?:Answer|A) ?:`,
  ].join("|"),
  "m",
);

/**
 * Where another item seems to start, or -1. A model may also use these forms to lay out its own reasoning, so they end a
 * reply only if it has already answered.
 */
export const nextItemIn = (text: string): number => text.search(NEXT_ITEM);
