// Reads a benchmark's prompt: the definition's own template or conversation, or else Titer's standard format.

import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import { readTextFile } from "../base/text-file.ts";
import { TURNS_TAKEN } from "../stages/dialogue.ts";
import type { Benchmark, Template } from "../stages/run-spec.ts";
import { asList } from "./mapping.ts";
import type { BuildContext, TemplateRole } from "./resolver.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

export const STANDARD_FORMAT = "Titer's standard format";

// The standard format is sent to models, so changing a byte of it bills every user again.
const STANDARD_CUE = "Answer:";

const standardInstructions = (
  { task, labels, multiple_answers }: BenchmarkFile,
  schema?: JsonObject,
): string | undefined =>
  task &&
  {
    multiple_choice: multiple_answers
      ? "Answer with the letters of all the correct options, separated by commas."
      : "Answer with the letter of the correct option.",
    short_answer: "Give a short answer, with no explanation.",
    classification: multiple_answers
      ? `Answer with all of these labels that apply, separated by commas, or with "none": ${labels?.join(", ")}.`
      : `Answer with one of these labels: ${labels?.join(", ")}.`,
    open_ended: undefined,
    // Some servers enforce a schema without showing it to the model, and an application is never sent it.
    extraction: `Answer with JSON only.${schema ? ` It must fit this JSON Schema: ${JSON.stringify(schema)}` : ""}`,
  }[task];

const headingOf = (field: string): string => field.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** A single input is labelled "Question". With several, each is labelled with the name of its field. */
const standardTemplate = (inputs: readonly string[]): string =>
  inputs.map((field) => `${inputs.length === 1 ? "Question" : headingOf(field)}: {${field}}`).join("\n");

/** A template that has no file of its own, because the definition holds its text or implies it. */
export const madeTemplate = (name: string, text: string, { file }: BuildContext, place: Place): Template => ({
  path: file.path,
  shown: `${name} in ${file.shown}`,
  cited: name,
  place,
  bytes: Buffer.from(text),
  text,
});

export const readTemplate = (
  { findTemplate, value }: BuildContext,
  role: TemplateRole,
  written: string,
  place: Place,
): Effect.Effect<Template, InputError> =>
  Effect.gen(function* () {
    const found = yield* findTemplate(role, written, place);
    const template = yield* readTextFile(found, value.encoding);
    if (template.text.trim() === "")
      return yield* role === "response schema"
        ? inputError({ file: found.shown, line: 1 }, "the file is empty.", "Write the JSON Schema in it.")
        : inputError({ file: found.shown, line: 1 }, "the template is empty.", "Write the prompt in it.");
    return { ...template, cited: found.cited };
  });

/** Only a dialogue can do without one. */
export const hasPrompt = ({ prompt, prompt_file, conversation, input }: BenchmarkFile): boolean =>
  (prompt ?? prompt_file ?? conversation ?? input) !== undefined;

export const isStandard = ({ prompt, prompt_file, conversation, input, dialogue }: BenchmarkFile): boolean =>
  (prompt ?? prompt_file ?? conversation) === undefined && (dialogue === undefined || input !== undefined);

/** The keys that put text around a prompt. */
export const PROMPT_LAYOUT_KEYS = ["instructions", "input_prefix", "input_suffix", "answer_cue", "few_shot"] as const;

/** A conversation is sent exactly as the row has it, so there is nowhere to put what these keys add. */
const NOT_WITH_CONVERSATION = ["prompt", "prompt_file", ...PROMPT_LAYOUT_KEYS] as const;

const templateOf = (context: BuildContext): Effect.Effect<Template, InputError> => {
  const { value, placeOf } = context;
  const { prompt, prompt_file, input, conversation } = value;
  if (conversation !== undefined) {
    const conflict = value.task === "multiple_choice" ? "task" : NOT_WITH_CONVERSATION.find((key) => value[key]);
    return conflict === undefined
      ? Effect.succeed(madeTemplate("the conversation", `{${conversation}}`, context, placeOf("conversation")))
      : inputError(
          placeOf(conflict),
          `a conversation is sent as it is, so this "${conflict}" can't go with it.`,
          "Keep one.",
        );
  }
  if (prompt !== undefined && prompt_file !== undefined)
    return inputError(placeOf("prompt"), 'it has both "prompt" and "prompt_file".', "Keep one.");
  if (prompt_file !== undefined) return readTemplate(context, "prompt", prompt_file, placeOf("prompt_file"));
  if (prompt !== undefined) return Effect.succeed(madeTemplate("the prompt", prompt, context, placeOf("prompt")));
  if (value.dialogue && !hasPrompt(value))
    return Effect.succeed(madeTemplate("the dialogue", "", context, placeOf("dialogue")));
  return input === undefined
    ? inputError(
        placeOf(),
        '"prompt_file" is missing.',
        'Add it, or name the question\'s field in "input" for the standard format.',
      )
    : Effect.succeed(madeTemplate("the standard format", standardTemplate(asList(input)), context, placeOf("input")));
};

export const readPrompt = (
  context: BuildContext,
  schema: JsonObject | undefined,
): Effect.Effect<
  Pick<
    Benchmark,
    | "template"
    | "instructions"
    | "cue"
    | "frame"
    | "exampleEnding"
    | "isConversation"
    | "showsOptions"
    | "before"
    | "missingFields"
  >,
  InputError
> =>
  Effect.gen(function* () {
    const { value, placeOf } = context;
    const turns = value.turns ?? [];
    const outOfTurn = turns.findIndex(({ role }, index) => role !== (index % 2 === 0 ? "user" : "assistant"));
    if (outOfTurn !== -1 || turns.length % 2 === 1)
      return yield* inputError(
        placeOf("turns", outOfTurn),
        "these turns can't lead up to the prompt.",
        "Give pairs of a user's turn and the assistant's.",
      );
    const standard = isStandard(value);
    // This is the system prompt of a dialogue's first turn. The episode fills in the count for the later ones.
    const system = value.dialogue ? value.system_prompt?.replace(TURNS_TAKEN, "0") : value.system_prompt;
    return {
      template: yield* templateOf(context),
      instructions: (value.instructions ?? (standard ? standardInstructions(value, schema) : undefined)) || null,
      cue: (value.answer_cue ?? (standard ? STANDARD_CUE : undefined)) || null,
      frame:
        (value.input_prefix ?? value.input_suffix) === undefined
          ? null
          : { prefix: value.input_prefix ?? "", suffix: value.input_suffix ?? "\n" },
      exampleEnding: value.few_shot?.ending ?? null,
      isConversation: value.conversation !== undefined,
      showsOptions: value.show_options ?? true,
      before: [
        ...(system === undefined
          ? []
          : [{ role: "system" as const, content: system, place: placeOf("system_prompt") }]),
        ...turns.map((turn, index) => ({ ...turn, place: placeOf("turns", index, "content") })),
      ],
      missingFields: value.missing_fields ?? "error",
    };
  });
