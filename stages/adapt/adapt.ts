// The adapt stage: it fills the templates with each instance's fields to make its prompt.

import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import * as Stream from "effect/Stream";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import { getOrCreate } from "../../base/collections.ts";
import type { InputError } from "../../base/errors.ts";
import { inputError } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import * as Records from "../../cache/records.ts";
import type { Message } from "../../models/protocol.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { itemsOf } from "../checklist.ts";
import { EXPECTED_CALLS, expectedCallsOf } from "../expected-calls.ts";
import type { Instance, Prompt } from "../records.ts";
import { type DialogueSettings, fillDialogue } from "./dialogue.ts";
import { blockOf, exampleOf, type Layout, preambleOf, slotsOf } from "./layout.ts";
import { fillTemplate, parseTemplate, type TemplatePart } from "./template.ts";

const isMessages = Schema.is(
  Schema.Array(Schema.Struct({ role: Schema.Literal("system", "user", "assistant"), content: Schema.String })),
);

/** Makes a prompt from a cell that holds a whole conversation. It throws an `InputError` if the cell is malformed. */
const conversationPrompt = ({ id }: Instance, cell: string, opening: readonly Message[]): Prompt => {
  const parsed = parseJson(cell);
  const messages = isMessages(parsed) ? parsed.map(({ role, content }) => ({ role, content })) : undefined;
  const last = messages?.pop();
  if (messages === undefined || last?.role !== "user")
    throw inputError(
      { file: "data" },
      `the conversation of instance ${id} ${last ? "doesn't end with the user's turn" : "is not a JSON list of messages"}.`,
      'Write it like [{"role": "user", "content": "…"}], or leave the row out with "filter".',
    );
  const before = [...opening, ...messages];
  return { id, text: last.content, input: [0, last.content.length], ...(before.length > 0 && { before }) };
};

type Config = Layout & {
  template: string;
  before: readonly Message[] | null;
  isConversation: boolean;
  checklist: string | null;
  dialogue: DialogueSettings | null;
  toolNames: readonly string[] | null;
};
type Inputs = { instances: Records.Records<Instance>; examples?: Records.Records<Instance> };

/**
 * Makes a function that fills templates. It parses each template once, so use it only for instances with the same
 * columns.
 */
export const filler = (layout: Pick<Layout, "labels">): ((template: string, instance: Instance) => string) => {
  const parsed = new Map<string, TemplatePart[]>();
  return (template: string, instance: Instance): string => {
    const slots = slotsOf(instance, layout);
    return fillTemplate(
      getOrCreate(parsed, template, () => parseTemplate(template, Object.keys(slots))),
      slots,
    );
  };
};

/** Any other error is a bug in Titer, so it is thrown again and not blamed on the data. */
const onlyInputErrors = inputErrorOr((cause): never => {
  throw cause;
});

export const adapt: Stage<Config, Inputs, Records.Records<Prompt>, null, InputError> = {
  name: "adapt",
  run: ({ template, before, isConversation, checklist, dialogue, toolNames, ...layout }, { instances, examples }) =>
    Effect.gen(function* () {
      const [fill, fillExample] = [filler(layout), filler(layout)];
      const preamble = preambleOf(
        layout,
        (examples ? yield* Records.readAll(examples) : []).map((example) =>
          exampleOf(fillExample(template, example), example, layout),
        ),
      );
      const promptOf = (instance: Instance): Prompt => {
        const { id } = instance;
        // This throws if the checklist is malformed, so that the error comes before the reply is paid for.
        if (checklist !== null) itemsOf(instance, checklist);
        if (toolNames !== null && EXPECTED_CALLS in instance.fields) expectedCallsOf(instance, toolNames);
        const opening = before?.map(({ role, content }) => ({ role, content: fill(content, instance) }));
        if (isConversation) return conversationPrompt(instance, fill(template, instance), opening ?? []);
        // A dialogue may have no prompt of its own.
        if (template === "") return { id, text: "", input: [0, 0], ...(opening && { before: opening }) };
        const [prefix, question, ending] = blockOf(instance.input ?? fill(template, instance), instance, layout);
        const start = preamble.length + prefix.length;
        return {
          id,
          text: preamble + prefix + question + ending,
          input: [start, start + question.length],
          ...(opening && { before: opening }),
        };
      };
      const withDialogue = (instance: Instance): Prompt =>
        dialogue
          ? { ...promptOf(instance), dialogue: fillDialogue(dialogue, instance.id, (text) => fill(text, instance)) }
          : promptOf(instance);
      const prompts = Stream.mapEffect(Records.read(instances), (batch) =>
        attempt(() => batch.map(withDialogue), onlyInputErrors),
      );
      return { output: yield* Records.write(prompts), facts: null };
    }),
};
