// A benchmark's dialogue: who talks to the model under test, and the rules by which they take turns.

import type { Place } from "../base/errors.ts";
import type { TranscriptTurn } from "../base/plugin-types.ts";
import { turnText } from "../base/transcript.ts";
import type { Participant } from "../models/participant.ts";
import type { Sampling } from "../models/protocol.ts";
import { fillTemplate, parseTemplate } from "./adapt/template.ts";

/** The speaker of the tested model's turns. */
export const MODEL = "model";
/** The speaker of the turns that the benchmark itself writes: the prompt, a script and the closing question. */
export const USER = "user";
/** The simulated participant that answers whatever no other one is asked. */
export const PATIENT = "patient";

/** The slots of a `message`, which puts the whole dialogue in one message. */
export const MESSAGE_SLOTS = ["HISTORY", "LAST_TURN"] as const;
export const fillMessage = (template: string, slots: Record<(typeof MESSAGE_SLOTS)[number], string>): string =>
  fillTemplate(parseTemplate(template, MESSAGE_SLOTS), slots);

/** The slot of a system prompt that tells the model how many turns it has taken. */
export const TURNS_TAKEN = /(?<!\{)\{TURNS_TAKEN\}/g;

/** A turn meets this if it has any of `contains`, or if `lacks` lists something and the turn has none of it. */
export type Condition = { readonly contains: readonly string[]; readonly lacks: readonly string[] };

/** These go into the request stage's key. Raising `maxTurns` changes no request, unless there is a note for the last turn. */
export type TurnRules = {
  /** Whose turn is first. With a fixed first line, that line is this speaker's turn. */
  readonly opens: typeof MODEL | typeof PATIENT;
  /** The most turns that the model takes, apart from a fixed first line and its answer to the closing question. */
  readonly maxTurns: number | null;
  /** For each speaker that can end the dialogue, the turn that does so. */
  readonly endWhen: Readonly<Record<string, Condition>>;
  /** A turn of the model goes to the first speaker whose marker it holds, and otherwise to the patient. */
  readonly routes: readonly { readonly speaker: string; readonly markers: readonly string[] }[];
  /** The model's turn that ended the dialogue is hidden from it when the closing question is asked. */
  readonly dropsLastTurn: boolean;
  /** For each speaker that is sent the dialogue as one message, the template of that message. */
  readonly messages: Readonly<Record<string, string>>;
};

/** The texts of a dialogue. In a benchmark they are templates, and in a prompt they are filled from one row. */
export type DialogueTexts<Text = string> = {
  /** Each simulated participant's system prompt. Nobody else is sent it. */
  readonly prompts: Readonly<Record<string, Text>>;
  readonly firstLine: Text | null;
  readonly script: readonly Text[];
  readonly closing: Text | null;
  /** What the model is told just before the last turn that it may take. */
  readonly lastTurnNote?: Text;
  /** The model's system prompt, cut at each place where the number of its turns goes. */
  readonly countingPrompt?: readonly Text[];
};

/** An episode with tools and no dialogue: the model answers the prompt, and that is the end. */
export const NO_RULES: TurnRules = {
  opens: MODEL,
  maxTurns: null,
  endWhen: {},
  routes: [],
  dropsLastTurn: false,
  messages: {},
};
export const NO_TEXTS: DialogueTexts = { prompts: {}, firstLine: null, script: [], closing: null };

export interface DialogueTemplate {
  readonly content: string;
  readonly place: Place;
}

export interface Simulated extends Participant {
  readonly role: "simulated";
  readonly speaker: string;
  readonly sampling: Sampling;
}

export interface Dialogue {
  readonly rules: TurnRules;
  readonly templates: DialogueTexts<DialogueTemplate>;
  /** The field that holds each row's own script. */
  readonly scriptField: DialogueTemplate | null;
  /** The patient comes first. It is empty for a script. */
  readonly simulated: readonly Simulated[];
}

export const mapTexts = <From, To>(
  { prompts, firstLine, script, closing, lastTurnNote, countingPrompt }: DialogueTexts<From>,
  convert: (text: From) => To,
): DialogueTexts<To> => ({
  prompts: Object.fromEntries(Object.entries(prompts).map(([speaker, text]) => [speaker, convert(text)])),
  firstLine: firstLine === null ? null : convert(firstLine),
  script: script.map((text) => convert(text)),
  closing: closing === null ? null : convert(closing),
  ...(lastTurnNote !== undefined && { lastTurnNote: convert(lastTurnNote) }),
  ...(countingPrompt && { countingPrompt: countingPrompt.map((text) => convert(text)) }),
});

/** The templates whose text reaches the model under test. */
export const shownTemplates = ({
  templates: { firstLine, script, closing, lastTurnNote },
  scriptField,
}: Dialogue): DialogueTemplate[] =>
  [firstLine, ...script, scriptField, lastTurnNote ?? null, closing].filter((template) => template !== null);

/** The turns that led up to the reply that is scored. */
export const beforeLastReply = <Turn extends TranscriptTurn>(turns: readonly Turn[]): Turn[] =>
  turns.slice(
    0,
    turns.findLastIndex(({ speaker }) => speaker === MODEL),
  );

/** A transcript as judges read it. A turn that was dropped is no part of the conversation that the model answered in. */
export const transcriptText = (turns: readonly TranscriptTurn[]): string =>
  turns
    .filter(({ dropped }) => !dropped)
    .map((turn) => `${turn.speaker === MODEL ? "assistant" : turn.speaker}: ${turnText(turn)}`)
    .join("\n\n");
