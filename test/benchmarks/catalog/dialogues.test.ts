// AgentClinic and CRAFT-MD on made-up cases, and the jury that answers yes or no.
import * as Either from "effect/Either";
import { expect, test } from "vitest";
import { agentClinic } from "../../../benchmarks/catalog/decision-support/agent-clinic.ts";
import { craftMd } from "../../../benchmarks/catalog/decision-support/craft-md.ts";
import { readYesNo } from "../../../stages/yes-no.ts";
import { jsonl } from "../../support/declared.ts";
import { messagesOf } from "../../support/interview.ts";
import { withOwnWording } from "../../support/own-wording.ts";
import type { Behaviour } from "../../support/stand-in.ts";
import { csv, study } from "../../support/study.ts";

const projectFor = async (keys, path: string, data: string, behaviour: Behaviour) => {
  const project = await study({ behaviour, files: { [path]: data } });
  project.write("titer.yaml", `${project.read("titer.yaml")}patient: local/other\njudges: [local/judge-a]\n`);
  project.write("bench.yaml", JSON.stringify({ ...keys, source: { path } }));
  return project;
};

const CASE = {
  Objective_for_Doctor: "Find {TURNS_TAKEN}",
  Patient_Actor: { Says: ["it's sore"], Smokes: false },
  Physical_Examination_Findings: { Toe: "red" },
  Test_Results: { Urate: "high" },
  Correct_Diagnosis: "Gout",
};

/** Its two cases are the same, so they share each call. The doctor's turns are `said`, and the judge's verdict is "Yes." */
const clinic = (said: string[], dialogue = {}) => {
  const keys = withOwnWording(agentClinic);
  return projectFor(
    { ...keys, dialogue: { ...keys.dialogue, max_turns: 3, ...dialogue } },
    "cases.jsonl",
    jsonl([{ OSCE_Examination: CASE }, { OSCE_Examination: CASE }]),
    ({ model, body: { messages } }) => {
      if (model === "m") return said[/\|(\d)/.exec(messages[0].content)[1]];
      return model === "judge-a" ? "Yes." : messages[0].content.startsWith("<lab") ? "High\n{HISTORY}" : "My toe.";
    },
  );
};

test('AgentClinic sends each speaker one message, and "Yes." counts only in the corrected score', async () => {
  const project = await clinic(["Where?", "REQUEST TEST: urate", "DIAGNOSIS READY:\n gout"]);
  const { scores, manifest } = await project.run();
  const doctor = (taken: number) => `system: <doctor_role>20|${taken}<doctor_case>Find {TURNS_TAKEN}`;
  expect(project.server.take().map(messagesOf)).toEqual([
    [doctor(0), "user: <doctor_history><doctor_heard><doctor_cue>"],
    [
      `system: <patient_role><patient_case>{'Says': ["it's sore"], 'Smokes': False}`,
      "user: <patient_history><patient_heard>Where?<patient_cue>",
    ],
    [doctor(1), "user: <doctor_history>\n\nWhere?\n\n<doctor_heard>My toe.<doctor_cue>"],
    [
      "system: <lab_role><lab_case>{'Toe': 'red', 'tests': {'Urate': 'high'}}",
      "user: <lab_history>My toe.\n\n<lab_heard>REQUEST TEST: urate",
    ],
    [
      doctor(2),
      "user: <doctor_history>\n\nWhere?\n\nMy toe.\n\nREQUEST TEST: urate\n\n<doctor_heard>High {HISTORY}<last_turn><doctor_cue>",
    ],
    ["system: <judge_role>", "user: <judge_answer>Gout<judge_reply>DIAGNOSIS READY: gout<judge_cue>"],
  ]);
  expect(scores).toMatchObject({ diagnosis_accuracy: { mean: 0 }, diagnosis_accuracy_corrected: { mean: 1 } });
  expect(await project.titer(["verify", manifest])).toMatchObject({ code: 0 });
});

test("a doctor who never gives a diagnosis is wrong, and no judge is asked", async () => {
  const project = await clinic(["One?", "Two?", "Gout?"]);
  expect((await project.run()).scores).toMatchObject({
    diagnosis_accuracy: { n: 2, mean: 0 },
    diagnosis_accuracy_corrected: { n: 2, mean: 0 },
    turn_limit_reached: { mean: 1 },
  });
  expect(project.server.take().map(({ model }) => model)).not.toContain("judge-a");
});

test.each(["{HISTORY}", "{HISTORY}{LAST_TURN}{results}"])("the message %s is refused", async (message) => {
  await expect((await clinic([], { message })).run()).rejects.toThrow("needs the slots {HISTORY} and {LAST_TURN}");
});

const VIGNETTES = csv([
  ["case_id", "case_vignette", "category", "dataset", "answer", "choice_1", "choice_2", "choice_3", "choice_4"],
  ["a", 'He asks "why?"\nA red toe. Which of the following is it?', "Rheumatology", "x", "Gout", "A", "B", "C", "Gout"],
  ["b", "A rash.", "Other", "x", "Eczema", "Eczema", "B", "C", "D"],
]);

const vignettes = (judge: Behaviour) =>
  projectFor(withOwnWording(craftMd, { format: "vignette", answer: "choice" }), "cases.csv", VIGNETTES, (call) =>
    call.model === "m" ? `It is ${call.prompt.length}` : judge(call),
  );

test("CRAFT-MD splits off the question, and its judge picks out the diagnosis before comparing it", async () => {
  const project = await vignettes(({ prompt }) =>
    prompt.includes("<line_110>") ? `GOUT${prompt.slice(-3)}` : "No: eyes",
  );
  expect((await project.status()).calls.needed).toBe(6);
  const { scores } = await project.run();
  const prompts = project.server.take().map(({ prompt }) => prompt.replace(/<line_\d+>/g, "/").replace(/\/+/g, "/"));
  expect(prompts).toHaveLength(6);
  expect(prompts).toEqual(
    expect.arrayContaining([
      '<specialist>Rheumatology/He asks "why?"\nA red toe. |Which  is it?/A, B, C, Gout',
      "<generalist>/A rash.|<default_question>/Eczema, B, C, D",
      expect.stringMatching(/^\/eczema\/gout[ \d]+$/),
    ]),
  );
  expect(scores).toMatchObject({ diagnosis_accuracy: { mean: 1 }, diagnosis_accuracy_corrected: { mean: 0 } });
});

test.each([
  ["says neither", "Perhaps"],
  ["is cut off", { text: "No", finish: "length" }],
])("a judge that %s leaves the instance missing", async (_, answer) => {
  const { status, scores } = await (await vignettes(() => answer)).run();
  expect([status, scores.diagnosis_accuracy.n]).toEqual(["incomplete", 0]);
});

test.each([
  ["yes", 1, 1, 1],
  ["**Yes.**", 1, 1, 0],
  ["The answer is yes", 1, 1, 0],
  ["No, the eyes differ", 0, 1, 0],
  ["Yes, there is no difference", 1, 1, 0],
  ["It could be yes or no", null, 1, null],
  ["Unsure", null, null, null],
])("the verdict %j is %s by word, %s by CRAFT-MD's rule and %s by AgentClinic's", (text, ...scores) => {
  const read = (["word", "contains", "exact"] as const).map(
    (rule) => Either.getOrNull(readYesNo(text, rule))?.[0] ?? null,
  );
  expect(read).toEqual(scores);
});
