// Fills the templates from each instance.
import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { attempt, inputErrorOr } from "../../base/attempt.ts";
import type { InputError } from "../../base/input-error.ts";
import { getOrMake } from "../../base/memo.ts";
import * as Records from "../../cache/records.ts";
import type { Message } from "../../models/protocol.ts";
import type { Stage } from "../../pipeline/stage.ts";
import { itemsOf } from "../checklist.ts";
import type { Instance, Prompt } from "../records.ts";
import { conversationPrompt } from "./conversation.ts";
import { blockOf, exampleOf, type Layout, preambleOf, slotsOf } from "./layout.ts";
import { fillTemplate, type Part, parseTemplate } from "./template.ts";

type Config = Layout & {
  template: string;
  before: readonly Message[] | null;
  isConversation: boolean;
  checklist: string | null;
};
type Inputs = { instances: Records.Records<Instance>; examples?: Records.Records<Instance> };

/** For the instances of one split, which have the same columns. */
const filler = (layout: Layout): ((template: string, instance: Instance) => string) => {
  const parsed = new Map<string, Part[]>();
  return (template: string, instance: Instance): string => {
    const slots = slotsOf(instance, layout);
    return fillTemplate(
      getOrMake(parsed, template, () => parseTemplate(template, Object.keys(slots))),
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
  run: ({ template, before, isConversation, checklist, ...layout }, { instances, examples }) =>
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
        // A row that no judge could score must show now, before its reply is paid for.
        if (checklist !== null) itemsOf(instance, checklist);
        const opening = before?.map(({ role, content }) => ({ role, content: fill(content, instance) }));
        if (isConversation) return conversationPrompt(instance, fill(template, instance), opening ?? []);
        const [prefix, question, ending] = blockOf(fill(template, instance), instance, layout);
        const start = preamble.length + prefix.length;
        return {
          id,
          text: preamble + prefix + question + ending,
          input: [start, start + question.length],
          ...(opening && { before: opening }),
        };
      };
      const prompts = Stream.mapEffect(Records.read(instances), (batch) =>
        attempt(() => batch.map(promptOf), onlyInputErrors),
      );
      return { output: yield* Records.write(prompts), facts: null };
    }),
};
