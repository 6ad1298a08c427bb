// What each participant of an episode is sent. These bytes are in ledger keys, so changing them bills every user again.
import { singleSpaced } from "../../base/python.ts";
import type { Message, Question, ToolRound } from "../../models/protocol.ts";
import { fillMessage, MODEL, USER } from "../dialogue.ts";
import type { Turn } from "../records.ts";
import { isToolSpeaker, TOOL } from "../tools.ts";

/** A model can only reply, so whoever opens a dialogue in their own words is sent this first. */
const BEGIN: Message = { role: "user", content: "Begin the conversation." };

/** Many chat templates reject two messages in a row from one side, so those are joined. */
const alternating = (messages: readonly Message[]): Message[] => {
  const joined: Message[] = [];
  for (const { role, content } of messages) {
    const previous = role !== "system" && joined.at(-1)?.role === role ? joined.pop() : undefined;
    joined.push({ role, content: previous ? `${previous.content}\n\n${content}` : content });
  }
  return joined;
};

/** A speaker's own turns are the assistant's, and everyone else's are the user's. */
const messagesFor = (speaker: string, turns: readonly Turn[]): Message[] =>
  turns.map((turn) => ({ role: turn.speaker === speaker ? "assistant" : "user", content: turn.text }));

const questionOf = (messages: readonly Message[]): Question => {
  const before = alternating(messages);
  return { prompt: before.pop()?.content ?? "", before };
};

/** Some providers reject a user's message that follows a tool's result, so this stands between them. */
const NO_ANSWER: Message = { role: "assistant", content: "(No answer.)" };

/** A model's turn with its results. It is `undefined` if the calls were not run, or if it made none. */
const roundAt = (turns: readonly Turn[], index: number): Omit<ToolRound, "laterMessages"> | undefined => {
  const use = turns[index]?.reply?.tool_use;
  const results = use?.calls.flatMap(({ id, name }, position) => {
    const result = turns[index + 1 + position];
    if (result === undefined || !isToolSpeaker(result.speaker)) return [];
    // Some providers reject a blank result.
    return [{ id, name, text: result.text.trim() === "" ? '""' : result.text, isError: result.speaker === TOOL }];
  });
  return use && results?.length ? { messages: use.messages, results } : undefined;
};

/** The model under test hears every turn. `before` is the benchmark's system prompt and its fixed turns. */
export const modelView = (before: readonly Message[], turns: readonly Turn[]): Question => {
  const [first] = turns;
  const opensItself = first === undefined || (first.speaker === MODEL && first.request !== undefined);
  const kept = turns.filter(({ dropped }) => !dropped);
  const messages = [...before, ...(opensItself ? [BEGIN] : [])];
  const rounds: (Omit<ToolRound, "laterMessages"> & { readonly earlier: number })[] = [];
  let followsResults = false;
  for (const [index, turn] of kept.entries()) {
    const round = roundAt(kept, index);
    if (round) rounds.push({ ...round, earlier: alternating(messages).length });
    followsResults ||= round !== undefined;
    if (turn.tool_calls || isToolSpeaker(turn.speaker)) continue;
    if (followsResults && turn.speaker !== MODEL) messages.push(NO_ANSWER);
    messages.push(...messagesFor(MODEL, [turn]));
    followsResults = false;
  }
  const question = questionOf(messages);
  const count = (question.before?.length ?? 0) + 1;
  return rounds.length === 0
    ? question
    : { ...question, rounds: rounds.map(({ earlier, ...round }) => ({ ...round, laterMessages: count - earlier })) };
};

/** Whether the turn at `index` is one that the model addressed to `speaker`. */
const isAddressedTo = (speaker: string, turns: readonly Turn[], index: number): boolean =>
  turns[index]?.speaker === MODEL && (turns[index + 1]?.speaker ?? speaker) === speaker;

/** A simulated participant hears only those turns of the model that it answers. */
export const simulatedView = (speaker: string, system: string, turns: readonly Turn[]): Question => {
  const heard = turns.filter((turn, index) => turn.speaker === speaker || isAddressedTo(speaker, turns, index));
  const opening = heard[0]?.speaker === MODEL ? [] : [BEGIN];
  return questionOf([{ role: "system", content: system }, ...opening, ...messagesFor(speaker, heard)]);
};

/**
 * The whole dialogue in one message, laid out as AgentClinic does it. Each reply is put on one line, so that an empty
 * line always separates two turns. Here a simulated participant also overhears the other simulated participants,
 * but never a tool.
 */
export const oneMessageView = (
  speaker: string,
  template: string,
  before: readonly Message[],
  turns: readonly Turn[],
): Question => {
  const heard = turns.filter((turn, index) =>
    speaker === MODEL
      ? !turn.dropped
      : turn.speaker !== USER &&
        !isToolSpeaker(turn.speaker) &&
        (turn.speaker !== MODEL || isAddressedTo(speaker, turns, index)),
  );
  const texts = heard.map(({ text, request }) => (request ? singleSpaced(text) : text));
  const answersFrom =
    speaker === MODEL ? heard.findLastIndex((turn) => turn.speaker === MODEL) + 1 : Math.max(0, heard.length - 1);
  // A speaker that opened the dialogue was answering an empty turn.
  const history = [...(heard[0]?.speaker === speaker ? [""] : []), ...texts.slice(0, answersFrom)];
  const slots = {
    HISTORY: history.map((text) => `${text}\n\n`).join(""),
    LAST_TURN: texts.slice(answersFrom).join(""),
  };
  return { before, prompt: fillMessage(template, slots) };
};
