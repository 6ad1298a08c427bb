// The schema of a benchmark file's `dialogue` and `tools`.
import * as Schema from "effect/Schema";
import { Amount, Count, Flag, listOf, mapOf, oneOrMore, optional, Text, text } from "./fields.ts";

const Markers = oneOrMore(Text, "some text, or a list of texts");

const Condition = Schema.Struct({ contains: optional(Markers), lacks: optional(Markers) });

const SimulatedEntry = Schema.Struct({
  model: optional(Text),
  prompt: Text,
  message: optional(Text),
  max_tokens: optional(Count),
  temperature: optional(Amount),
  end_when: optional(Condition),
});
export type SimulatedEntry = typeof SimulatedEntry.Type;

export const DialogueEntry = Schema.Struct({
  patient: optional(SimulatedEntry),
  others: optional(mapOf(Schema.Struct({ ...SimulatedEntry.fields, answers: Markers }))),
  script: optional(Schema.NonEmptyArray(Text).annotations({ description: "a list of one or more turns" })),
  script_field: optional(Text),
  opens: optional(Schema.Literal("model", "patient")),
  first_line: optional(Text),
  end_when: optional(Condition),
  max_turns: optional(Count),
  last_turn_note: optional(Text),
  message: optional(Text),
  closing_question: optional(Text),
  drop_last_turn: optional(Flag),
});
export type DialogueEntry = typeof DialogueEntry.Type;

/** Every provider accepts these names. */
const ToolName = text("a tool's name, of up to 64 letters, digits, _ and -", /^[A-Za-z_][\w-]{0,63}$/);

export const ToolsEntry = Schema.Struct({
  names: listOf(ToolName, "a list of one or more tools, like [find_patient]"),
  max_rounds: optional(Count),
}).annotations({ description: 'keys like "names: [find_patient]"' });
