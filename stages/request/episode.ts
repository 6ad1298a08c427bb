// Plays one episode. Each turn is a request of its own in the ledger, so playing it again reads the recorded turns and
// pays only for those that come after them.

import * as Effect from "effect/Effect";
import { digestOf, hexOf, type RequestKey } from "../../cache/digest.ts";
import type { LedgerError } from "../../cache/ledger.ts";
import type { Message, Question } from "../../models/protocol.ts";
import { requestFor } from "../../models/request.ts";
import { type DialogueTexts, MODEL, type TurnRules, USER } from "../dialogue.ts";
import { answersOf, type Prompt, type Trial, type Turn } from "../records.ts";
import { type CheckCall, isToolSpeaker } from "../tools.ts";
import { type Speaker, takeTurn } from "./speaker.ts";
import { type Step, turnOrder } from "./turn-order.ts";
import { modelView, oneMessageView, simulatedView } from "./views.ts";

export interface Episode {
  readonly rules: TurnRules;
  /** The model under test and each simulated participant and tool, by their names as speakers. */
  readonly speakers: Readonly<Record<string, Speaker>>;
  readonly prompt: Prompt;
  readonly texts: DialogueTexts;
  /** What goes with each question to the model under test, such as the row's media. */
  readonly extras: Omit<Question, "before" | "prompt">;
  readonly trial: number;
  readonly tools?: EpisodeTools | undefined;
}

export interface EpisodeTools {
  readonly maxRounds: number;
  readonly check: CheckCall;
  /** The cells of the row that a tool may see. */
  readonly fieldsFor: (speaker: string) => Question["fields"];
}

/** An episode that is under way. */
interface Playing extends Episode {
  readonly turns: Turn[];
  readonly order: ReturnType<typeof turnOrder>;
}

/** The model's system prompt and fixed turns. */
const openingOf = ({ prompt: { before = [] }, texts: { countingPrompt }, turns }: Playing): readonly Message[] => {
  if (countingPrompt === undefined) return before;
  const taken = turns.filter(({ speaker, request, tool_calls }) => speaker === MODEL && request && !tool_calls).length;
  return before.with(0, { role: "system", content: countingPrompt.join(String(taken)) });
};

const questionFor = (playing: Playing, { speaker, given }: Step): Question => {
  const { rules, texts, extras, turns, tools } = playing;
  if (given !== undefined) return { prompt: given, fields: tools?.fieldsFor(speaker) };
  const template = rules.messages[speaker];
  if (speaker === MODEL) {
    const opening = openingOf(playing);
    return { ...(template ? oneMessageView(MODEL, template, opening, turns) : modelView(opening, turns)), ...extras };
  }
  const system = texts.prompts[speaker] ?? "";
  return template
    ? oneMessageView(speaker, template, [{ role: "system", content: system }], turns)
    : simulatedView(speaker, system, turns);
};

/**
 * Counts the calls that follow a turn with no reply, up to the turn limit. Those after a turn that could end the
 * dialogue are possible, and not certain. Each unspoken turn gets a short placeholder that differs between episodes,
 * so that their calls are not taken for one. It gives the key of the last call.
 */
const foreseeRest = (playing: Playing, stalled: Step, key: RequestKey): Effect.Effect<RequestKey> =>
  Effect.gen(function* () {
    const { rules, speakers, prompt, turns, order, trial } = playing;
    const seed = digestOf(JSON.stringify([prompt, speakers[MODEL]?.caller.target]));
    // A tool that was edited may give the result that it gave before, and then the later turns are all recorded.
    const mayBeRecorded = isToolSpeaker(stalled.speaker);
    let [step, last, isCertain, certainTurns] = [stalled, key, true, 0];
    for (let quotes = 1; ; quotes++) {
      turns.push({ speaker: step.speaker, text: hexOf(digestOf(seed + last)).slice(0, 12) });
      if (isCertain) certainTurns = quotes;
      isCertain &&= rules.endWhen[step.speaker] === undefined;
      const next = order.next(undefined);
      if (next.done) return last;
      step = next.value;
      const { caller } = speakers[step.speaker] as Speaker;
      const request = requestFor(caller.target, questionFor(playing, step), { trial, attempt: 0 });
      yield* caller.foresee(request, {
        quotes: certainTurns,
        mostQuotes: quotes,
        isCertain: (isCertain || step.isClosing === true) && !step.isOptional && !mayBeRecorded,
      });
      last = request.key;
    }
  });

/** The trial's own reply is the model's last one, which is scored. It is null unless the episode came to an end. */
export const playEpisode = (episode: Episode): Effect.Effect<Trial, LedgerError> =>
  Effect.gen(function* () {
    const { rules, speakers, prompt, texts, trial, tools } = episode;
    const turns: Turn[] = prompt.text === "" ? [] : [{ speaker: USER, text: prompt.text }];
    const playing = { ...episode, turns, order: turnOrder(rules, texts, turns, tools?.maxRounds ?? 0) };
    let scored: Trial | undefined;
    let next = playing.order.next(undefined);
    while (!next.done) {
      const name = next.value.speaker;
      const speaker = speakers[name] as Speaker;
      const spoken = yield* takeTurn(speaker, questionFor(playing, next.value), trial);
      const { request, reply, earlier } = spoken;
      const [text = ""] = answersOf(spoken);
      const calls = tools && name === MODEL ? (reply?.tool_use?.calls ?? []).map(tools.check) : [];
      const turn = {
        speaker: name,
        text,
        request,
        reply,
        ...(earlier && { earlier }),
        ...(calls.length > 0 && { tool_calls: calls.map(({ call }) => call) }),
      };
      if (reply === null) {
        const recorded = [...turns, turn];
        const last = yield* foreseeRest(playing, next.value, request);
        return {
          request: last,
          reply,
          turns: recorded,
          ending: "waiting",
          unspoken: turns.length - recorded.length + 1,
        };
      }
      turns.push(turn);
      if (name === MODEL) scored = spoken;
      else if (speaker.isUnusable(reply)) return { request, reply: null, turns, ending: "failed" };
      next = playing.order.next({ text, calls });
    }
    // The order of turns never ends before the model has taken one.
    return { ...(scored as Trial), turns, ending: next.value };
  });
