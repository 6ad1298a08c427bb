// AgentClinic's text cases from MedQA: a model questions a simulated patient and orders tests until it can diagnose.
import { CATEGORIES, type CatalogEntry, placeholder } from "../entry.ts";
import { pythonFile } from "../helm.ts";

const REPOSITORY =
  "https://raw.githubusercontent.com/SamuelSchmidgall/AgentClinic/b6570edefb940857a7c334350656b29f9d984f24";

const script = pythonFile(
  `${REPOSITORY}/agentclinic.py`,
  "ee9cfb3020c7addf717ba8eb3510ba81b2b4b53071cba67d0663ad6c7c6ddbd3",
);

const MAX_TURNS = 20;
const SAMPLING = { max_tokens: 200, temperature: 0.05 };

/** The words by which the model says that it is giving its diagnosis. */
const DIAGNOSIS = "DIAGNOSIS READY";

const WORDING = {
  doctor_role: script(524, { slots: [String(MAX_TURNS), "{TURNS_TAKEN}"] }),
  doctor_case: script(525, { slots: ["{objective}"] }),
  doctor_history: script(515),
  doctor_heard: script(515, { ordinal: 1 }),
  doctor_cue: script(515, { ordinal: 2 }),
  last_turn: script(631),
  patient_role: script(443),
  patient_case: script(444, { slots: ["{history}"] }),
  patient_history: script(435),
  patient_heard: script(435, { ordinal: 1 }),
  patient_cue: script(435, { ordinal: 2 }),
  lab_role: script(553),
  lab_case: script(554, { slots: ["{results}"] }),
  lab_history: script(548),
  lab_heard: script(548, { ordinal: 1 }),
  judge_answer: script(566),
  judge_reply: script(566, { ordinal: 1 }),
  judge_cue: script(566, { ordinal: 2 }),
  judge_role: script(566, { ordinal: 3 }),
};

const cited = (...names: (keyof typeof WORDING)[]): string => names.map(placeholder).join("");

export const agentClinic: CatalogEntry = {
  name: "agent_clinic",
  group: "agent_clinic",
  define: () => ({
    display_name: "AgentClinic",
    description: "Diagnose a simulated patient in 20 turns, by asking questions and ordering tests.",
    category: CATEGORIES.clinical_decision_support,
    taxonomy: {
      task: "Diagnosis",
      what: "Cases from MedQA, with a history, an examination and test results",
      when: "At a first consultation",
      who: "Clinicians",
      language: "English",
    },
    license: "MIT",
    citation: "Schmidgall et al., 2024. arXiv:2405.07960",
    access: "public",
    caveats: [
      'As in the authors\' code, a verdict counts only if it is the bare word yes, so "Yes." is scored as wrong. diagnosis_accuracy_corrected counts it as right.',
      "The score depends on the models that play the patient, the lab and the judge. The authors' script uses GPT-4 for all three by default.",
      "Some cases' test results name the diagnosis, so the lab can give it away.",
    ],
    source: {
      url: `${REPOSITORY}/agentclinic_medqa_extended.jsonl`,
      sha256: "54a024eb2705c6c55d1988766adf4ab02ea7bbe2a28f843107b740032200f232",
    },
    split: "test",
    loader: "titer.agent_clinic",
    task: "open_ended",
    answer: "diagnosis",
    prompt_source: "AgentClinic's own code, cited by file and line",
    wording: WORDING,
    system_prompt: cited("doctor_role", "doctor_case"),
    dialogue: {
      message: `${cited("doctor_history")}{HISTORY}${cited("doctor_heard")}{LAST_TURN}${cited("doctor_cue")}`,
      patient: {
        prompt: cited("patient_role", "patient_case"),
        message: `${cited("patient_history")}{HISTORY}${cited("patient_heard")}{LAST_TURN}${cited("patient_cue")}`,
        ...SAMPLING,
      },
      others: {
        lab: {
          prompt: cited("lab_role", "lab_case"),
          message: `${cited("lab_history")}{HISTORY}${cited("lab_heard")}{LAST_TURN}`,
          answers: "REQUEST TEST",
          ...SAMPLING,
        },
      },
      opens: "model",
      end_when: { contains: DIAGNOSIS },
      max_turns: MAX_TURNS,
      last_turn_note: cited("last_turn"),
    },
    ...SAMPLING,
    metrics: [
      {
        name: "jury_score",
        reported_as: "diagnosis_accuracy",
        prompt: `${cited("judge_answer")}{diagnosis}${cited("judge_reply")}{RESPONSE}${cited("judge_cue")}`,
        yes_no: { read: "exact", system_prompt: cited("judge_role"), needs: DIAGNOSIS },
      },
    ],
  }),
};
