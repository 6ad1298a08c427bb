// Who speaks next in an episode, and when it ends. This file makes no call: it only says whose turn it is.

import { type Condition, type DialogueTexts, MODEL, PATIENT, type TurnRules, USER } from "../dialogue.ts";
import type { Ending, Turn } from "../records.ts";
import { type CheckedCall, TOOL, toolSpeaker } from "../tools.ts";

/** A turn that needs a call. */
export interface Step {
  readonly speaker: string;
  /** True for the answer to the closing question, which is asked however the dialogue ends. */
  readonly isClosing?: boolean;
  /** True for a counted turn that happens only if the model calls tools. */
  readonly isOptional?: boolean;
  /** For a tool's turn, the call's arguments as JSON. */
  readonly given?: string;
}

/** A turn that was spoken, or `undefined` if it has not been spoken yet and the rest of the episode is only being counted. */
export type Heard = { readonly text: string; readonly calls: readonly CheckedCall[] } | undefined;

type Steps<Result> = Generator<Step, Result, Heard>;

const holdsAny = (text: string, markers: readonly string[]): boolean => markers.some((marker) => text.includes(marker));

const meets = (text: string | undefined, condition: Condition | undefined): boolean =>
  text !== undefined &&
  condition !== undefined &&
  (holdsAny(text, condition.contains) || (condition.lacks.length > 0 && !holdsAny(text, condition.lacks)));

/** Turns that are only counted go to each participant in turn, so that each is checked and priced before any call. */
const addresseeOf = (text: string | undefined, { routes }: TurnRules, taken: number): string =>
  (text === undefined
    ? routes[(taken - 1) % (routes.length + 1)]
    : routes.find(({ markers }) => holdsAny(text, markers))
  )?.speaker ?? PATIENT;

/** The model calls tools until it answers. It gives that answer, or "turn_limit" if it never stops calling them. */
function* modelTurn(maxRounds: number, turns: Turn[], isClosing: boolean): Steps<Heard | "turn_limit"> {
  for (let round = 0; ; round++) {
    const heard = yield { speaker: MODEL, isClosing };
    if (heard === undefined) for (; round < maxRounds; round++) yield { speaker: MODEL, isOptional: true };
    if (heard === undefined || heard.calls.length === 0) return heard;
    if (round === maxRounds) return "turn_limit";
    for (const { call, complaint } of heard.calls) {
      if (complaint === undefined) yield { speaker: toolSpeaker(call.name), given: JSON.stringify(call.arguments) };
      else turns.push({ speaker: TOOL, text: complaint });
    }
  }
}

/** Everything before the closing question. */
function* exchange(rules: TurnRules, texts: DialogueTexts, turns: Turn[], maxRounds: number): Steps<Ending> {
  const hasPatient = PATIENT in texts.prompts;
  const script = [...texts.script];
  const readScript = (): number => turns.push(...script.splice(0, 1).map((text) => ({ speaker: USER, text })));

  if (texts.firstLine !== null) turns.push({ speaker: rules.opens, text: texts.firstLine });
  const firstToCall = (rules.opens === PATIENT) === (texts.firstLine === null) ? PATIENT : MODEL;
  if (hasPatient && firstToCall === PATIENT) yield { speaker: PATIENT };
  else if (turns.length === 0) readScript();

  for (let taken = 1; ; taken++) {
    if (taken === rules.maxTurns && texts.lastTurnNote) turns.push({ speaker: USER, text: texts.lastTurnNote });
    const heard = yield* modelTurn(maxRounds, turns, false);
    if (heard === "turn_limit") return heard;
    const text = heard?.text;
    if (text?.trim() === "") return "no_answer";
    if (meets(text, rules.endWhen[MODEL])) {
      if (rules.dropsLastTurn) turns.push({ ...(turns.pop() as Turn), dropped: true });
      return "finished";
    }
    if (!hasPatient && script.length === 0) return "finished";
    if (taken === rules.maxTurns) return "turn_limit";
    if (hasPatient) {
      const speaker = addresseeOf(text, rules, taken);
      if (meets((yield { speaker })?.text, rules.endWhen[speaker])) return "finished";
    } else readScript();
  }
}

/**
 * Yields each turn that needs a call. Whoever drives it adds that turn to `turns`, and hands it back. The fixed
 * turns are added here. `maxRounds` is 0 if the model has no tools.
 */
export function* turnOrder(rules: TurnRules, texts: DialogueTexts, turns: Turn[], maxRounds: number): Steps<Ending> {
  const ending = yield* exchange(rules, texts, turns, maxRounds);
  if (texts.closing === null || ending === "no_answer") return ending;
  turns.push({ speaker: USER, text: texts.closing });
  return (yield* modelTurn(maxRounds, turns, true)) === "turn_limit" ? "turn_limit" : ending;
}
