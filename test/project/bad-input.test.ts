import { expect, test } from "vitest";
import { JUDGE_PROMPT, jury, study } from "../support/study.ts";

const benchmark = (fields) => (s) => s.setBenchmark(fields);
const model = (fields) => (s) => s.setModels(fields);
const file = (name, content) => (s) => s.write(name, content);
const judge = (content) => (s) => {
  s.setBenchmark({ metrics: [jury()] });
  s.write("judge.txt", content);
};
const entry =
  (...entries) =>
  () => ({ entries });

test.each(
  [
    [benchmark({ max_token: 1 }), 'bench.yaml:7:1: unknown key "max_token". Did you mean "max_tokens"?'],
    [
      benchmark({ prompt_file: undefined, promt_file: "prompt.txt" }),
      'unknown key "promt_file". Did you mean "prompt_file"?',
    ],
    [benchmark({ dataset_file: undefined }), 'bench.yaml:1:1: "dataset_file" is missing. Add it.'],
    [benchmark({ max_tokens: 0 }), 'bench.yaml:7:1: "max_tokens" must be a whole number, 1 or more.'],
    [benchmark({ max_tokens: "many" }), 'bench.yaml:7:1: "max_tokens" must be a whole number, 1 or more.'],
    [benchmark({ access: "secret" }), '"access" must be "public" or "gated" or "private".'],
    [benchmark({ access: null }), '"access" must be "public" or "gated" or "private". Fill in the value.'],
    [benchmark({ stop_sequences: "END" }), '"stop_sequences" must be a list.'],
    [benchmark({ metrics: [] }), 'bench.yaml:5:1: "metrics" must be a list of one or more metrics'],
    [benchmark({ metrics: ["exact_match"] }), 'bench.yaml:6:5: each item of "metrics" must be a mapping with "name".'],
    [
      benchmark({ metrics: [{ name: "rougeL" }] }),
      'bench.yaml:6:5: there is no metric "rougeL". Did you mean "rouge_l"?',
    ],
    [benchmark({ metrics: [{ name: "summac" }] }), "Titer can't compute summac without Python. Give --python"],
    [benchmark({ metrics: [{ name: "exact_match", quorum: 1 }] }), 'bench.yaml:7:5: "quorum" belongs to jury_score'],
    [
      benchmark({ metrics: [{ name: "jury_score", prompt_file: "judge.txt" }] }),
      'bench.yaml:6:5: jury_score has no "judges".',
    ],
    [benchmark({ metrics: [jury(["a"], { quorum: 2 })] }), "1 judge can't make a quorum of 2."],
    [benchmark({ metrics: [jury(["a"], { quorom: 1 })] }), 'unknown key "quorom". Did you mean "quorum"?'],
    [benchmark({ metrics: [jury(["a"], { scale: [5, 1] })] }), "the scale doesn't rise."],
    [
      benchmark({ metrics: [jury(["a"], { scale: [1, 3, 5] })] }),
      '"scale" must be the lowest and the highest score, like [1, 5].',
    ],
    [benchmark({ metrics: [jury(["a", "a"])] }), '"local/judge-a" is on the jury twice.'],
    [benchmark({ metrics: [jury(["a"]), jury(["b"])] }), "jury_score is listed twice."],
    [benchmark({ metrics: [jury(["z"])] }), 'bench.yaml:9:9: there is no model "local/judge-z".'],
    [benchmark({ dataset_file: "dta.csv" }), 'bench.yaml:4:1: there is no file dta.csv. Did you mean "data.csv"?'],
    [file("bench.yaml", "name: a\ndescription: Note: this\n"), "bench.yaml:2:14: this is not valid YAML"],
    [
      file("bench.yaml", "name: a\nname: b\n"),
      "bench.yaml:2:1: this is not valid YAML (Map keys must be unique). Keep one of the two.",
    ],
    [file("bench.yaml", "question,correct_answer\n"), "bench.yaml:1:1: the file must be a mapping"],
    [
      file("prompt.txt", "Read this.\n\nQuestion: {qeustion}"),
      'prompt.txt:3:11: no column "qeustion" in data.csv. Did you mean "question"?',
    ],
    [
      file("prompt.txt", "{history}"),
      'no column "history" in data.csv (it has "question", "correct_answer"). Add the column',
    ],
    [file("prompt.txt", "{question:.1f}"), 'prompt.txt:1:1: the slot for "question" has a format'],
    [file("prompt.txt", " \n"), "prompt.txt:1: the template is empty."],
    [file("data.csv", "question,answer\nWhy?,yes\n"), 'data.csv:1: exact_match needs a "correct_answer" column'],
    [
      judge(JUDGE_PROMPT.replace("{RESPONSE}", "{RESPONCE}")),
      "judge.txt:2:8: {RESPONCE} is not a slot of a judge's prompt. Did you mean {RESPONSE}?",
    ],
    [judge(JUDGE_PROMPT.replace("{RESPONSE}", "")), "judge.txt:1: the judge would never see the reply."],
    [judge("{RESPONSE}"), "judge.txt:1:1: there is no <rubric_criteria> block"],
    [judge(JUDGE_PROMPT.replace('"accuracy"', "accuracy")), "judge.txt:4:1: the rubric is not valid JSON."],
    [judge(JUDGE_PROMPT.replace('"score"', '"grade"')), `judge.txt:4:1: the rubric's "accuracy" has no "score".`],
    [model({ revision: 1.1 }), 'titer.yaml:6:5: "revision" must be text. Put the value in quotes.'],
    [model({ api: "openai" }), 'titer.yaml:3:5: "api" must be "openai-chat" or'],
    [model({ base_url: "localhost:8000" }), 'titer.yaml:4:5: "base_url" must be a URL'],
    [model({ base_url: "http://me:hunter2@127.0.0.1/v1" }), "may not hold a password or a query."],
    [model({ base_url: "http://127.0.0.1/v1/chat/completions" }), "Remove /chat/completions."],
    [
      model({ api_key_env: "sk-hunter2" }),
      '"api_key_env" must be the name of an environment variable, not the key itself.',
    ],
    [model({ headers: { "api-key": "hunter2\nx: y" } }), '"api-key" must be one line of plain ASCII text.'],
    [model({ extra_body: { stream: true } }), `titer.yaml:7:7: "stream" is Titer's to set.`],
    [model({ extra_body: { seed: 2n ** 60n + 1n } }), `"seed" holds a value that can't be sent exactly.`],
    [file("titer.yaml", ""), "titer.yaml:1:1: the project lists no runs."],
    [
      (s) => s.remove("titer.yaml"),
      'there is no titer.yaml here or above, and no entry. Start a project with "titer init"',
    ],
    [entry("bench.yaml"), "bench.yaml: the entry names no model."],
    [entry("bench.yml:model=local/m"), 'there is no benchmark file bench.yml. Did you mean "bench.yaml"?'],
    [entry("bench.yaml:modle=local/m"), 'unknown argument "modle". Did you mean "model"?'],
    [
      entry("bench.yaml:model=local/m", "bench.yaml:model=local/n"),
      'there is no model "local/n". Did you mean "local/m"?',
    ],
    [entry("bench.yaml:model=local/m,max_eval_instances=-1"), '"max_eval_instances" must be a whole number'],
    [entry("medhelm_configurable_benchmark:model=local/m"), "Add config_path=FILE."],
    [() => ({ suite: "../elsewhere" }), '"suite" must be letters, digits'],
    [() => ({ metrics: ["jury_score"] }), "--metric: bench.yaml has no jury."],
    [
      (s) =>
        s.write(
          "titer.yaml",
          `${s.read("titer.yaml")}  - { benchmarks: [bench.yaml], models: [local/m], trials: 2 }\n`,
        ),
      "cases:model=local/m is also asked for at titer.yaml:",
    ],
  ].map(([spoil, message]) => [message, spoil]),
)("%s", async (message, spoil) => {
  const s = await study();
  const error = await s.run(spoil(s)).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("hunter2");
  expect([error.name, s.server.calls]).toEqual(["InputError", []]);
});

test("a fault in the last run stops the first from calling", async () => {
  const s = await study({ files: { "bad.txt": "{nothing}" } });
  s.write("bad.yaml", s.read("bench.yaml").replace("cases", "bad").replace("prompt.txt", "bad.txt"));
  await expect(s.run({ entries: ["bench.yaml:model=local/m", "bad.yaml:model=local/m"] })).rejects.toThrow(
    "bad.txt:1:1",
  );
  expect(s.server.calls).toEqual([]);
});
