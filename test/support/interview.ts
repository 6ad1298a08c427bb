// A study of two cases, in which the stand-in plays both a doctor and a patient.
import { type Call, verdict } from "./stand-in.ts";
import { csv, JUDGE_PROMPT, study } from "./study.ts";

export const DIALOGUE = {
  patient: { model: "local/other", prompt: "You are ill. {hidden}", max_tokens: 50 },
  opens: "model",
  first_line: "Hello?",
  end_when: { contains: "Final", lacks: "?" },
  closing_question: "What is it?",
  drop_last_turn: true,
};

export const messagesOf = ({ body }: Call) => body.messages.map(({ role, content }) => `${role}: ${content}`);

/** The doctor asks two questions. The patient's replies name their case, so that no two episodes share a call. */
export const clinic = (call: Call) => {
  const { model, body, prompt } = call;
  if (model.startsWith("judge")) return verdict(4);
  if (model === "other") return `Pain ${body.messages[0].content.at(-1)}.${body.messages.length}`;
  if (prompt.endsWith("What is it?")) return "flu";
  return body.messages.length < 7 ? `Question ${body.messages.length}?` : "Final: cold";
};

export const interview = (benchmark = {}, options = {}) =>
  study({
    behaviour: clinic,
    benchmark: { prompt_file: undefined, system_prompt: "Diagnose.", dialogue: DIALOGUE, ...benchmark },
    files: {
      "data.csv": csv([
        ["hidden", "correct_answer", "turns"],
        ["SECRET a", "flu", '["One", "Two"]'],
        ["SECRET b", "gout", '["Three"]'],
      ]),
      "judge.txt": JUDGE_PROMPT.replace("{QUESTION}", "{TRANSCRIPT}"),
    },
    ...options,
  });
