// CRAFT-MD's published conversations with GPT-4, played again by a stand-in that knows only what was said in them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { craftMd } from "../../../benchmarks/catalog/decision-support/craft-md.ts";
import { withOwnWording } from "../../support/own-wording.ts";
import type { Call } from "../../support/stand-in.ts";
import { study } from "../../support/study.ts";
import { SHARED_DATA } from "../peers.ts";

const linesOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const PUBLISHED = linesOf(readFileSync(join(SHARED_DATA, "results/craft_md/gpt4_trial_0.jsonl"), "utf8"));
const CASES = new Map(PUBLISHED.map((each) => [each.case_id, each]));

/** Every prompt is given its case's id, because two cases can have the same words and different replies. */
const TAG = "[{case_id}]";

/** It rejects any request that doesn't hold the published turns so far, in the roles that its speaker saw them in. */
const replaying =
  (kind: "vignette_frq" | "multiturn_frq") =>
  ({ model, body: { messages }, prompt }: Call) => {
    const published = CASES.get(/^\[(case_\d+)\]/.exec(messages[0].content)[1]);
    const only = (holds: boolean, text: string) => (holds ? text : { status: 400, body: "Not as published." });
    const extracted = published[`extracted_ans_${kind}`];
    if (model === "judge-a")
      return prompt.includes("<line_110>")
        ? only(prompt.endsWith(`<line_110>${published[kind]}`), extracted)
        : only(
            prompt.endsWith(`<line_127>${published.correct_ans}<line_128>${extracted}`),
            published[`evaluation_${kind}`] === 1 ? "Yes." : "No.",
          );
    if (kind === "vignette_frq") return published.vignette_frq;

    const turns = published.multiturn_conversation;
    const [last, closing] = prompt.split("\n\n<line_73>");
    const heard = [...messages.slice(1, -1), { role: "user", content: last }];
    const isAsPublished = heard.every(
      ({ role, content }, index) =>
        content === turns[index].content && (role === turns[index].role) === (model === "m"),
    );
    return closing === undefined
      ? only(isAsPublished, turns[heard.length].content)
      : only(isAsPublished && heard.length === turns.length - 1, published.multiturn_frq);
  };

const replay = async (format: string, kind: Parameters<typeof replaying>[0]) => {
  const project = await study({ behaviour: replaying(kind) });
  project.write("titer.yaml", `${project.read("titer.yaml")}patient: local/other\njudges: [local/judge-a]\n`);
  const keys = { ...withOwnWording(craftMd, { format }), filter: { case_id: [...CASES.keys()] } };
  if (keys.dialogue) keys.dialogue.first_line = PUBLISHED[0].multiturn_conversation[0].content;
  project.write("bench.yaml", JSON.stringify(keys).replace(/\{role\}|<line_(51|98|114)>/g, `${TAG}$&`));
  const result = await project.run({ env: { TITER_MIRROR: join(SHARED_DATA, "mirror") } });
  expect(result).toMatchObject({ status: "complete", calls: { failed: 0 } });
  expect(await project.titer(["export", "--format", "jsonl", "-o", "out"])).toMatchObject({ code: 0 });
  const rows = linesOf(project.read("out/instances.jsonl"));
  return {
    project,
    scores: result.scores,
    trials: PUBLISHED.map(({ case_id }) => rows.find(({ row }) => row.case_id === case_id).trials[0]),
  };
};

test("the 200 published conversations come out turn for turn, and 87 of them are right", async () => {
  const { project, scores, trials } = await replay("conversation", "multiturn_frq");
  expect(trials.map(({ transcript }) => transcript.slice(0, -2).map(({ speaker, text }) => [speaker, text]))).toEqual(
    PUBLISHED.map(({ multiturn_conversation }) =>
      multiturn_conversation.map(({ role, content }) => [role === "assistant" ? "model" : "patient", content]),
    ),
  );
  expect(trials.map(({ values }) => values.diagnosis_accuracy)).toEqual(
    PUBLISHED.map((each) => each.evaluation_multiturn_frq),
  );
  expect(scores).toMatchObject({ diagnosis_accuracy: { n: 200, mean: 87 / 200 }, turn_limit_reached: { mean: 0 } });

  // The vignette is the end of the patient's prompt, and the doctor is never sent it.
  const { calls } = project.server;
  const sentTo = (name: string) => calls.filter(({ model }) => model === name).map(({ body }) => body.messages);
  const vignettes = new Set(sentTo("other").map(([{ content }]) => content.split("<line_59>")[1].slice(0, 80)));
  const closings = sentTo("m").filter((messages) => messages.at(-1).content.includes("<line_73>"));
  const heard = closings.flatMap((messages) => messages.map(({ content }) => content)).join("\n");
  expect(closings).toHaveLength(200);
  expect([...vignettes].filter((vignette) => heard.includes(vignette))).toEqual([]);
});

test("142 of their 200 vignettes are right", async () => {
  const { scores, trials } = await replay("vignette", "vignette_frq");
  expect(trials.map(({ values }) => values.diagnosis_accuracy)).toEqual(
    PUBLISHED.map((each) => each.evaluation_vignette_frq),
  );
  expect(scores.diagnosis_accuracy).toMatchObject({ n: 200, mean: 142 / 200 });
});
