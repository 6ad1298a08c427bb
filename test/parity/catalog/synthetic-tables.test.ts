// The benchmarks whose data can't be had here, on made-up files in their real formats.
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { SHC_TABLE } from "../../../benchmarks/catalog/shc-table.ts";
import { zip } from "../../base/formats/files.ts";
import { jsonl, png } from "../../support/declared.ts";
import { REPOSITORY } from "../../support/folder.ts";
import { csv } from "../../support/study.ts";
import { peer } from "../peers.ts";
import { dice, expectParity } from "./side-by-side.ts";

const CAP = 12;

const ODDITIES = [
  " padded\u00a0\u0085",
  'it\'s "quoted", twice',
  "two\r\nlines\rand\nmore",
  "{context} {{x}} $& $1",
  "é 5 µg \u2009 😀 back\\slash",
  "the patient's",
];
const note = (label: string, row: number) =>
  `${ODDITIES[row % ODDITIES.length]} ${label} ${row}${row % 4 ? "" : " \t"}`;
const times = <Row>(count: number, make: (row: number) => Row) => Array.from({ length: count }, (_, row) => make(row));
const table = (rows: Record<string, string>[]) => csv([Object.keys(rows[0]), ...rows.map(Object.values)]);

/** Rows 14 and 15 repeat the first two, with another label. */
const shcFile = ({ id, question = "prompt", labels = ["A", "B"], skipsUnlabelled }: (typeof SHC_TABLE)[number]) =>
  table(
    times(16, (row) => ({
      site: `${row}`,
      [question]: `Is ${id} ${(row % 14) % 3}?`,
      context: note(id, row % 14),
      label: skipsUnlabelled && row === 2 ? "" : labels[(row + Number(row >= 14)) % labels.length],
    })),
  );

const onHub = (repository: string, revision: string, split: string, configs: Record<string, unknown[]>) => {
  const folder = `mirror/huggingface.co/datasets/${repository}/resolve/${revision}`;
  const declared = Object.keys(configs).map((name) => ({
    config_name: name,
    data_files: [{ split, path: `${name}/*.parquet` }],
  }));
  return Object.fromEntries([
    [`${folder}/README.md`, `---\n${stringify({ configs: declared })}---\n`],
    ...Object.entries(configs).map(([name, rows]) => [`${folder}/${name}/${split}.parquet.rows`, JSON.stringify(rows)]),
  ]);
};

const headQa = (language: string) =>
  times(16, (row) => ({
    name: "exam",
    year: "2016",
    category: row % 2 ? "biology" : "nursery",
    qid: row,
    qtext: note(language, row),
    ra: 1 + (row % 4),
    image: row % 7 === 3 ? png("figure").toString("hex") : null,
    answers: times(4, (index) => ({ aid: index + 1, atext: note("option", row + index) })),
  }));

const medQa = (split: string, count: number): [string, string] => [
  `data_clean/questions/US/4_options/phrases_no_exclude_${split}.jsonl`,
  jsonl(
    times(count, (row) => ({
      question: note(split, row),
      options: { A: 'stray\n"', B: '"whole" ', C: " plain\u0085", D: row % 2 ? "stray" : "4" },
      answer_idx: "ABCD"[row % 4],
    })),
  ),
];

const medMcqa = (split: string): [string, string] => [
  `${split}.json`,
  jsonl(
    times(15, (row) => ({
      question: note(split, row),
      exp: null,
      cop: 1 + (row % 4),
      opa: "1.50",
      opb: " None",
      opc: "a",
      opd: "[1]",
    })),
  ),
];

const CONDITIONS = ["chronic_pain", "attention_deficit_hyperactivity_disorder", "post_traumatic_stress_disorder"];
const SUBSETS = ["healthcaremagic", "icliniq"];

const files = async () => ({
  ...Object.fromEntries(SHC_TABLE.map((set) => [`own/${set.id}.csv`, shcFile(set)])),
  ...Object.fromEntries(
    CONDITIONS.map((condition) => [
      `own/clear/${condition}.xlsx.rows`,
      JSON.stringify(times(6, (row) => ({ text: note(condition, row).replaceAll("\r", ""), result_human: row % 3 }))),
    ]),
  ),
  ...onHub("dvilares/head_qa", "main", "test", { en: headQa("en"), es: headQa("es") }),
  ...onHub("UTAustin-AIHealth/MedHallu", "515060458a945c633debc6fd5baac7764416b724", "train", {
    pqa_labeled: times(7, (row) => ({
      Question: note("question", row),
      Knowledge: times(row, (index) => note("passage\u00ad\u{e0001}", index)),
      "Ground Truth": note("true", row),
      "Hallucinated Answer": note("false", row),
    })),
  }),
  ...onHub("bigbio/mediqa_qa", "789036735c8a87ae9dd2621153e0e4a7d9b0b898", "test", {
    mediqa_qa_source: times(6, (row) => ({
      QUESTION: {
        QID: `${row + 10}`,
        QuestionText: note("question", row),
        AnswerList: [11, 2, 1, 1].slice(row % 3).map((rank, index) => ({
          Answer: { SystemRank: index + 1, ReferenceRank: rank, AnswerText: note(`answer ${index}`, row) },
        })),
      },
    })),
  }),
  "mirror/drive.google.com/1ImYUSLk9JbgHXOemfvyiDiirluZHPeQw": await zip([
    medQa("train", 3),
    medQa("dev", 9),
    medQa("test", 10),
    ["__MACOSX/._data_clean", ""],
  ]),
  "mirror/drive.google.com/15VkJdq5eyWIkfb_aoD3oS8i4tScbHYky": await zip(["train", "dev", "test"].map(medMcqa)),
  ...Object.fromEntries(
    SUBSETS.map((subset) => [
      `mirror/worksheets.codalab.org/rest/bundles/0x82f0c47f6d3e4462ae9ef8ea39eebe64/contents/blob/${subset}/test.json`,
      JSON.stringify({
        data: times(6, (row) => ({ id: row, src: note(subset, row), tgt: row ? note("gist", row) : "" })),
      }),
    ]),
  ),
  "own/bhc.json": jsonl(
    times(8, (row) => ({ input: ["", " "][row] ?? note("stay", row), target: row === 2 ? "" : note("course", row) })),
  ),
  "own/rrs/test.findings.tok": " clear lungs .\u0085\r\n\nsmall\u2028nodule\rno change\n\x1fold fracture\n",
  "own/rrs/test.impression.tok": "normal\nunpaired\nnodule \n \nhealed",
  "own/chw.csv": table(times(9, (row) => ({ id: `${row}`, "MO Note": ["", "N/A", "None"][row] ?? note("plan", row) }))),
  "own/starr.csv": table(
    times(10, (row) => ({
      Diagnosis: note("diagnosis", row),
      ActualProcedure: row === 3 ? " " : note("procedure", row),
      HistoryPhysicalNoteText: note("history", row + 1),
      OperativeNoteText: note("operation", row + 2),
      DischargeInstructionNoteText: row === 4 ? "" : note("advice", row),
      QC: ["FALSE", "", " true "][row] ?? "TRUE",
    })),
  ),
  "own/counsel.csv": table(
    times(6, (row) => ({
      topic: note("topic", row),
      dialogue_type: "first visit",
      context: note("talk", row + 1),
      gold_counselor_response: note("reply", row),
    })),
  ),
});

const SIZES = {
  ...Object.fromEntries(SHC_TABLE.map(({ id }) => [`shc_${id}_med:data_path=own/${id}.csv`, CAP])),
  ...Object.fromEntries(CONDITIONS.map((condition) => [`clear:condition=${condition},data_path=own/clear`, 6])),
  head_qa: CAP,
  "head_qa:language=es,category=biology": 7,
  medhelm_med_qa: 6,
  medhelm_med_mcqa: CAP,
  medhallu: CAP,
  medi_qa: 6,
  ...Object.fromEntries(SUBSETS.map((subset) => [`med_dialog:subset=${subset}`, 6])),
  "mimic_bhc:data_path=own/bhc.json": 6,
  "mimic_rrs:data_path=own/rrs": 3,
  "chw_care_plan:data_path=own/chw.csv": 6,
  "starr_patient_instructions:data_path=own/starr.csv": 6,
  "mental_health:data_path=own/counsel.csv": 6,
};

test("on synthetic files, the same prompts, judge prompts and scores as HELM", async () => {
  const { project, results } = await expectParity(Object.keys(SIZES), {
    files: await files(),
    prepare: (dir) => peer("python", [join(REPOSITORY, "test/parity/catalog/write_tables.py")], dir),
    behaviour: ({ prompt, body }) =>
      (body.max_tokens === 5 ? ["0", "1", " 1", "0."] : ["A", "B", "C", " A\n"])[dice(prompt)[0] % 4],
    // HELM also asks MedQA's validation questions, and reports nothing of them.
    askedOnlyByHelm: ({ prompt, body }) => body.max_tokens === 1 && / dev \d/.test(prompt) && prompt.includes("stray"),
    cap: CAP,
  });
  expect(results.map(({ instances }) => instances)).toEqual(Object.values(SIZES));

  const resultOf = (name: string) => results.find(({ benchmark }) => benchmark === name);
  for (const name of ["shc_bmt_med", "medhelm_med_qa", "mimic_rrs"])
    expect(await project.json("verify", resultOf(name).manifest), name).toMatchObject({ status: "verified" });

  const { runs } = await project.report({
    entries: [
      "shc_bmt_med:data_path=own/bmt.csv,model=local/m",
      "shc_bmt_med:data_path=own/bmt.csv,variant=corrected,model=local/m",
      `medhelm_med_qa:variant=corrected,max_eval_instances=${CAP},model=local/m`,
    ],
    env: project.env,
  });
  expect(runs.map(({ instances }) => instances)).toEqual([14, 16, 10]);
});
