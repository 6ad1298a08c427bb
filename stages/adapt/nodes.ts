// The adapt stage's node: a prompt for each instance.

import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import type { ReadError, Records } from "../../cache/records.ts";
import { type Built, build, type Engine } from "../../pipeline/engine.ts";
import { inData } from "../data-errors.ts";
import { mapTexts } from "../dialogue.ts";
import type { Fit } from "../fit.ts";
import type { Instance, Prompt } from "../records.ts";
import type { Benchmark } from "../run-spec.ts";
import { adapt } from "./adapt.ts";
import type { DialogueSettings } from "./dialogue.ts";
import { OPTIONS_SLOT } from "./layout.ts";

interface Upstream {
  readonly instances: Built<Records<Instance>>;
  readonly examples: Built<Records<Instance>> | undefined;
  readonly fit: Fit;
}

/** Without a prompt to list the options under, they go under the closing question. */
const dialogueSettings = ({ dialogue, template, mapping }: Benchmark, fit: Fit): DialogueSettings | null => {
  if (dialogue === undefined) return null;
  const texts = mapTexts(dialogue.templates, ({ content }) => content);
  const listsOptions = template.text === "" && mapping.task === "multiple_choice" && fit.listsOptions;
  return {
    ...texts,
    ...(listsOptions && { closing: `${texts.closing?.trimEnd()}\n{${OPTIONS_SLOT}}` }),
    scriptCell: dialogue.scriptField?.content ?? null,
  };
};

export const adaptNode = (
  benchmark: Benchmark,
  { instances, examples, fit }: Upstream,
): Effect.Effect<Built<Records<Prompt>>, InputError | ReadError, Engine> => {
  const { template, before, instructions, cue, frame, exampleEnding, isConversation, jury, mapping } = benchmark;
  return build(adapt, {
    label: "prompts",
    config: {
      template: template.text,
      before: before.length > 0 ? before.map(({ role, content }) => ({ role, content })) : null,
      instructions,
      cue,
      frame,
      exampleEnding,
      isConversation,
      checklist: jury?.checklist?.field ?? null,
      dialogue: dialogueSettings(benchmark, fit),
      toolNames: benchmark.tools?.offered.map(({ plugin }) => plugin.name) ?? null,
      listsOptions: fit.listsOptions,
      labels: mapping.task === "classification" ? mapping.labels : null,
    },
    inputs: { instances, ...(examples && { examples }) },
  }).pipe(Effect.mapError(inData(benchmark)));
};
