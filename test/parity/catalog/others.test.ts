import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { pythonRandom } from "../../../stages/instances/random.ts";
import { jsonl } from "../../support/declared.ts";
import { folder, REPOSITORY } from "../../support/folder.ts";
import { peer } from "../peers.ts";
import { dice, expectParity } from "./side-by-side.ts";

test("the generator gives Python's draws", async () => {
  const seeds = [0, 1, 2, 7, 2 ** 31, 2 ** 32 + 5];
  const limits = [1, 2, 3, 4, 255, 256, 182_822];
  const dir = folder();
  await peer("python", [join(REPOSITORY, "test/parity/catalog/python_draws.py"), JSON.stringify([seeds, limits])], dir);
  const draws = seeds
    .map(pythonRandom)
    .map(({ shuffled, below }) => [shuffled([...Array(700).keys()]), limits.map(below)]);
  expect(draws).toEqual(JSON.parse(dir.read("draws.json")));
});

/** The last two sort one way by code point, and the other way in JavaScript. */
const ANSWERS = ["Rest", "Ice", "Heat", "rest", "Sleep ", "Water", "{1, 2}", "Salt", "Ｚinc", "🧊"];

const questions = (split: string, count: number, optionCount: (index: number) => number = () => 4) =>
  Array.from({ length: count }, (_, index) => {
    const [first, pick] = dice(`${split} ${index}`);
    const options = Array.from({ length: optionCount(index) }, (_, at) => ANSWERS[(first + at) % ANSWERS.length]);
    return { question: `What helps case ${index} of ${split}?`, options, right: pick % options.length };
  });

const medQa = (split: string, count: number) =>
  jsonl(
    questions(split, count).map(({ question, options, right }) => ({
      question,
      options: Object.fromEntries(options.map((text, at) => ["ABCD"[at], at === 1 ? `${text}\n"` : text])),
      answer_idx: "ABCD"[right],
    })),
  );

const medMcqa = (split: string, count: number) =>
  jsonl(
    questions(split, count).map(({ question, options: [opa, opb, opc, opd], right }) => ({
      question,
      ...{ opa, opb, opc, opd },
      cop: right + 1,
    })),
  );

const mmluPro = (split: string, count: number, firstId: number) =>
  jsonl(
    questions(split, count, (index) => 10 - (index % 4)).map(({ question, options, right }, index) => ({
      question_id: firstId + index,
      question,
      options,
      answer: "ABCDEFGHIJ"[right],
      category: ["health", "computer science", "law"][index % 3],
    })),
  );

const zipped = (members: Record<string, string>) => {
  const zip = new ZipFile();
  for (const [name, text] of Object.entries(members)) zip.addBuffer(Buffer.from(text), name);
  zip.end();
  return buffer(zip.outputStream);
};

const REPLIES = [
  (letter: string) => letter,
  (letter: string) => ` ${letter}\n`,
  (letter: string) => `So the answer is (${letter}).`,
  (letter: string) => `The correct answer is **${letter}**`,
  (letter: string) => `The correct answer is option\n${letter}`,
  (letter: string) => `Answer: ${letter}`,
  (letter: string) => `[aA]nswer: ${letter}`,
  (letter: string) => `My answer is Bed rest. The correct answer is ${letter}.`,
];

test("the five-shot MedQA and MedMCQA, and MMLU-Pro in each of its forms, give HELM's prompts and scores", async () => {
  const usa = "data_clean/questions/US/4_options/phrases_no_exclude";
  const hub = "mirror/huggingface.co/datasets/TIGER-Lab/MMLU-Pro/resolve/3373e0b32277875b8db2aa555a333b78a08477ea";
  const files = {
    "mirror/drive.google.com/1ImYUSLk9JbgHXOemfvyiDiirluZHPeQw": await zipped({
      // HELM unwraps an archive that holds one folder and nothing else.
      "notes.txt": "Synthetic.",
      [`${usa}_train.jsonl`]: medQa("train", 40),
      [`${usa}_dev.jsonl`]: medQa("dev", 20),
      [`${usa}_test.jsonl`]: medQa("test", 21),
    }),
    "mirror/drive.google.com/15VkJdq5eyWIkfb_aoD3oS8i4tScbHYky": await zipped({
      "train.json": medMcqa("train", 25),
      "dev.json": medMcqa("validation", 30),
    }),
    [`${hub}/data/validation-00000-of-00001.jsonl`]: mmluPro("validation", 15, 0),
    [`${hub}/data/test-00000-of-00001.jsonl`]: mmluPro("test", 90, 70),
  };
  const entries = [
    "mmlu_pro",
    "mmlu_pro:subject=computer_science,use_few_shot=True",
    "mmlu_pro:subject=health,use_chain_of_thought=false",
    "mmlu_pro:subject=all,use_chain_of_thought=false,use_few_shot=true",
    "med_qa",
    "med_mcqa",
  ];
  const { project, results } = await expectParity(entries, {
    files,
    cap: 28,
    askedOnlyByHelm: ({ prompt }) => prompt.includes(" of dev?"),
    // Often right, so that each way of reading a reply counts.
    behaviour: ({ prompt, body }) => {
      const [, index, split] = [...prompt.matchAll(/case (\d+) of (\w+)\?/g)].at(-1);
      const [form, guess] = dice(prompt);
      const count = body.max_tokens === 1 ? 4 : 10 - (Number(index) % 4);
      const pick = guess % 3 === 0 ? guess : dice(`${split} ${index}`)[1];
      return REPLIES[form % REPLIES.length]("ABCDEFGHIJ"[pick % count]);
    },
  });
  for (const { scores, main_metric } of results) expect(scores[main_metric].mean).toBeGreaterThan(0);
  expect(project.manifest(results[1]).examples).toMatchObject({ count: 5, method: "helm" });
  expect(await project.json("verify", results[1].manifest)).toMatchObject({ status: "verified" });
});
