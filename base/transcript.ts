// The words in which `explain` and the page show an episode. The page runs in a browser, so this file imports only types.
import type { TranscriptTurn } from "./plugin-types.ts";

export const turnHeading = ({ speaker, dropped }: TranscriptTurn, index: number): string =>
  `${index + 1}. ${speaker}${dropped ? " (dropped before the closing question)" : ""}`;

/** What was said in a turn, and then a line for each tool that was called. */
export const turnText = ({ text, tool_calls = [] }: TranscriptTurn): string =>
  [
    ...(text === "" ? [] : [text]),
    ...tool_calls.map((call) => `→ ${call.name}(${JSON.stringify(call.arguments)})`),
  ].join("\n");

/** An episode that finished by its own rules needs no note. */
export const ENDING_NOTES: Readonly<Record<string, string>> = {
  turn_limit: "The episode reached its turn limit.",
  no_answer: "The episode ended because the model's turn had no text.",
  failed: "The last turn was refused or had no text, so the instance is missing.",
  waiting: "The next turn has no reply yet, so the instance is missing.",
};
