// Reads a benchmark's `dialogue`: it checks the keys against each other, and finds the simulated participants' models.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import type { Warnings } from "../base/warnings.ts";
import { quoted } from "../base/wording.ts";
import { parseTemplate } from "../stages/adapt/template.ts";
import {
  type Dialogue,
  type DialogueTemplate,
  MESSAGE_SLOTS,
  MODEL,
  PATIENT,
  type Simulated,
  TURNS_TAKEN,
  USER,
} from "../stages/dialogue.ts";
import { asList } from "./mapping.ts";
import { hasPrompt, PROMPT_LAYOUT_KEYS } from "./prompt.ts";
import type { BuildContext } from "./resolver.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";
import type { DialogueEntry, SimulatedEntry } from "./schema/dialogue.ts";

const DEFAULT_MAX_TURNS = 20;
const DEFAULT_MAX_TOKENS = 1024;

/** Transcripts use these names for other speakers. */
const TAKEN_NAMES = [MODEL, USER, PATIENT, "assistant", "system", "tool"];

type Mistake = readonly [key: KeyPath, problem: string, fix: string];

const keyOf = (speaker: string): KeyPath => (speaker === PATIENT ? [PATIENT] : ["others", speaker]);

/** A message that lacked a slot would hide a part of the dialogue, and any other slot would be sent empty. */
const hasMessageSlots = (message: string): boolean => {
  const slots = parseTemplate(message, MESSAGE_SLOTS).filter(({ kind }) => kind !== "text");
  const filled = slots.flatMap((part) => (part.kind === "slot" ? part.column : []));
  return filled.length === slots.length && MESSAGE_SLOTS.every((slot) => filled.includes(slot));
};

const mistakeIn = (value: BenchmarkFile, dialogue: DialogueEntry): Mistake | undefined => {
  const { patient, others = {}, opens, first_line, end_when, closing_question, drop_last_turn } = dialogue;
  const partners = (["patient", "script", "script_field"] as const).filter((key) => dialogue[key]);
  const needsPatient = (["others", "opens", "first_line"] as const).find((key) => dialogue[key]);
  const badName = Object.keys(others).find((name) => TAKEN_NAMES.includes(name) || !/^[a-z]\w*$/i.test(name));
  const needsPrompt = PROMPT_LAYOUT_KEYS.find((key) => value[key]);
  const at = (...key: KeyPath): KeyPath => ["dialogue", ...key];
  if (partners.length === 0) return [at(), "nobody talks to the model.", 'Add "patient", "script" or "script_field".'];
  if (partners.length > 1) return [at(), `it has both "${partners[0]}" and "${partners[1]}".`, "Keep one."];
  if (!patient && needsPatient) return [at(needsPatient), `"${needsPatient}" needs a "patient".`, "Remove it."];
  if (badName !== undefined)
    return [
      at("others", badName),
      `a participant can't be called ${quoted(badName)}.`,
      `Use one word other than ${TAKEN_NAMES.join(", ")}.`,
    ];
  if (first_line !== undefined && opens === undefined)
    return [at("first_line"), "it doesn't say who speaks this line.", 'Add "opens: model" or "opens: patient".'];
  if (end_when && !end_when.contains && !end_when.lacks)
    return [at("end_when"), '"end_when" is empty.', 'Add "contains" or "lacks".'];
  if (drop_last_turn && !(closing_question && end_when))
    return [at("drop_last_turn"), '"drop_last_turn" needs "end_when" and "closing_question".', "Add them."];
  if (dialogue.last_turn_note && !patient && !dialogue.max_turns)
    return [at("last_turn_note"), "a script has no turn limit.", 'Add "max_turns", or put the note in the last turn.'];
  for (const [speaker, entry] of Object.entries({ ...others, [PATIENT]: patient, [MODEL]: dialogue }))
    if (entry?.message !== undefined && !hasMessageSlots(entry.message))
      return [
        at(...(speaker === MODEL ? [] : keyOf(speaker)), "message"),
        "a message needs the slots {HISTORY} and {LAST_TURN}, and takes no other.",
        "Correct its slots. The row's columns can go in the speaker's system prompt.",
      ];
  if ((value.completions ?? 1) > 1)
    return [["completions"], "a dialogue goes on from one reply.", 'Remove "completions", and use --trials instead.'];
  if (hasPrompt(value)) return undefined;
  if (needsPrompt) return [[needsPrompt], `"${needsPrompt}" needs a prompt.`, 'Move the text to "system_prompt".'];
  if (value.task === "multiple_choice" && closing_question === undefined)
    return [at(), "the model would never see the options.", 'Add a "closing_question", and they are listed under it.'];
  return undefined;
};

/** `chosen` is the model that the run's entry names as `patient=`. */
export const readDialogue = (
  { value, placeOf, findSimulated }: BuildContext,
  chosen: string | undefined,
): Effect.Effect<Dialogue | undefined, InputError, Warnings> =>
  Effect.gen(function* () {
    const { dialogue } = value;
    if (dialogue === undefined) return undefined;
    const mistake = mistakeIn(value, dialogue);
    if (mistake) return yield* inputError(placeOf(...mistake[0]), mistake[1], mistake[2]);

    const { patient, others = {}, script = [], script_field, first_line, last_turn_note, closing_question } = dialogue;
    const entries: [string, SimulatedEntry][] = patient ? [[PATIENT, patient], ...Object.entries(others)] : [];
    const template = (content: string, ...key: KeyPath): DialogueTemplate => ({
      content,
      place: placeOf("dialogue", ...key),
    });

    const simulated = yield* Effect.forEach(entries, ([speaker, { model: own, max_tokens, temperature = 0 }]) => {
      const sampling = { maxTokens: max_tokens ?? DEFAULT_MAX_TOKENS, temperature, stop: [], completions: 1 };
      const isOwn = own !== undefined && (speaker !== PATIENT || chosen === undefined);
      const name = isOwn ? own : (chosen ?? patient?.model);
      const place =
        isOwn || chosen === undefined
          ? placeOf("dialogue", ...keyOf(speaker), "model")
          : { file: `${PATIENT}=${chosen}` };
      return Effect.map(
        findSimulated({ speaker, name, sampling }, place),
        (model): Simulated => ({ role: "simulated", speaker, model, sampling }),
      );
    });
    const speakers: [string, Pick<SimulatedEntry, "end_when" | "message">][] = [[MODEL, dialogue], ...entries];
    const systemPieces = value.system_prompt?.split(TURNS_TAKEN) ?? [];
    return {
      rules: {
        opens: dialogue.opens ?? (hasPrompt(value) ? MODEL : PATIENT),
        maxTurns: dialogue.max_turns ?? (patient ? DEFAULT_MAX_TURNS : null),
        endWhen: Object.fromEntries(
          speakers.flatMap(([speaker, { end_when }]) =>
            end_when ? [[speaker, { contains: asList(end_when.contains), lacks: asList(end_when.lacks) }]] : [],
          ),
        ),
        routes: Object.entries(others).map(([speaker, { answers }]) => ({ speaker, markers: asList(answers) })),
        dropsLastTurn: dialogue.drop_last_turn ?? false,
        messages: Object.fromEntries(
          speakers.flatMap(([speaker, { message }]) => (message ? [[speaker, message]] : [])),
        ),
      },
      templates: {
        prompts: Object.fromEntries(
          entries.map(([speaker, { prompt }]) => [speaker, template(prompt, ...keyOf(speaker), "prompt")]),
        ),
        firstLine: first_line === undefined ? null : template(first_line, "first_line"),
        script: script.map((turn, index) => template(turn, "script", index)),
        closing: closing_question === undefined ? null : template(closing_question, "closing_question"),
        ...(last_turn_note && { lastTurnNote: template(last_turn_note, "last_turn_note") }),
        ...(systemPieces.length > 1 && {
          countingPrompt: systemPieces.map((content) => ({ content, place: placeOf("system_prompt") })),
        }),
      },
      scriptField: script_field === undefined ? null : template(`{${script_field}}`, "script_field"),
      simulated,
    };
  });
