// A suite whose instances have images, trials, failed calls, and verdicts by dimension and by checklist.
import { stringify } from "yaml";
import type { Behaviour } from "./stand-in.ts";
import { csv, study } from "./study.ts";

export const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

export const EXPLANATION = 'It says "dry eyes", as in Sjögren syndrome.';

const ITEMS = [
  { criterion: "Names the disease", points: 5 },
  { criterion: "Gives a dose", points: 3 },
];

/** The judge writes JSON as Python does, with an escape for each accent. Its first reply on each question is no verdict. */
const behaviour: Behaviour = ({ model, prompt, raw, repeat }) => {
  if (model !== "judge-a") return raw.includes("case 2") ? { status: 400 } : raw.includes("Be kind") ? "Yes." : "yes";
  if (repeat === 0) return "Let me think.";
  if (prompt.includes("clarity")) return '{"score": 2, "reasoning": "Too terse."}';
  const met = prompt.includes("Item:") ? { criteria_met: prompt.includes("disease") } : { score: 4 };
  const explanation = prompt.includes("case 1") ? EXPLANATION : "Fine.";
  return JSON.stringify({ ...met, explanation }).replace("ö", "\\u00f6");
};

export const detailedStudy = async (access = "public") => {
  const benchmark = (name: string, prompt: string, more: object) =>
    stringify({
      name,
      access,
      task: "open_ended",
      dataset_file: "eyes.csv",
      prompt,
      answer: "correct_answer",
      ...more,
    });
  const jury = (more: object) => [{ name: "jury_score", judges: [{ name: "local/judge-a" }], ...more }];
  const dir = await study({
    behaviour,
    model: { allow_private: true },
    files: {
      "eyes.csv": csv([
        ["question", "correct_answer", "scan", "items"],
        ...[0, 1, 2].map((index) => [`case ${index}`, "yes", `data:image/png;base64,${PIXEL}`, JSON.stringify(ITEMS)]),
      ]),
      "rated.yaml": benchmark("rated", "Look at {question}", {
        media: "scan",
        metrics: [
          ...jury({
            prompt: "Rate {dimension} ({definition}): {QUESTION} {RESPONSE}",
            dimensions: { accuracy: "No claim is false", clarity: "Easy to read" },
          }),
          { name: "exact_match" },
        ],
      }),
      "listed.yaml": benchmark("listed", "Be kind about {question}", {
        metrics: [
          ...jury({ prompt: "{QUESTION} {RESPONSE} Item: {item}", checklist: "items" }),
          { name: "exact_match" },
        ],
      }),
    },
  });
  const { runs } = await dir.report({ entries: ["rated.yaml:model=local/m", "listed.yaml:model=local/m"], trials: 2 });
  const [rated, listed] = runs.map(({ manifest }) => manifest?.slice(7, 19));
  return { ...dir, rated, listed };
};
