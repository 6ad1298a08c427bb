import { expect, test } from "vitest";
import { oneMessageView } from "../../stages/request/views.ts";

test("a patient who is sent the dialogue in one message hears neither a tool's result nor its error", () => {
  const turns = [
    { speaker: "patient", text: "Pain" },
    { speaker: "model", text: "I will look." },
    { speaker: "tool lab", text: "Troponin is high" },
    { speaker: "tool", text: "Error" },
    { speaker: "model", text: "Where?" },
  ];
  expect(oneMessageView("patient", "{HISTORY}> {LAST_TURN}", [], turns).prompt).toBe("\n\nPain\n\n> Where?");
});
