import { basename } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { refusal, zip } from "../base/formats/files.ts";
import { folder } from "../support/folder.ts";
import { DISCHARGE_FOLDER, dischargeFiles, loadFolder, medalignFiles, n2c2Patient } from "../support/records.ts";
import { study } from "../support/study.ts";

type Files = Record<string, string | Buffer>;

const load = (name: string, files: Files, options?: Record<string, string>) =>
  loadFolder(`helm.${name}`, folder(files).root, options);

describe("MTSamples", () => {
  const reports = {
    "a.txt": " Cough.\r\nFINDINGS: Clear.\r\nPLAN: Rest. PLAN: Again.\r\nSigned.",
    "b #2.txt": "Fever.\nPLAN: Fluids.",
    "c.txt": "Our plan: none.\nSUMMARY: Short stay.",
    "d.txt": "About: A polyp.\nFINDINGS: A polyp.\nClosed.\nPLAN:\nLater.",
    "e.txt": "No sections.",
  };

  test("HELM's losses and leaks are kept, and counted", async () => {
    expect(await load("mtsamples", reports, { cut_at: "PLAN:" })).toEqual({
      rows: [
        { note: "Cough.\nFINDINGS: Clear.", reference: "Rest." },
        { note: "About: A polyp.\nFINDINGS: A polyp.\nClosed.", reference: "A polyp." },
      ],
      inferred: [
        "1 file left out, as HELM can't download a name with #",
        "1 file left out, as HELM fails on a section marker that is not in capitals",
        "1 reference found word for word in the note",
        "1 file left out, with no plan, summary or findings",
      ],
    });
  });

  test("corrected, no file is lost and no note holds its reference", async () => {
    const { rows } = await load("mtsamples", reports, { cut_at: "PLAN:", variant: "corrected" });
    expect(rows.map(({ note }) => note)).toEqual(["Cough.\nFINDINGS: Clear.", "Fever.", "Our plan: none.", "About: "]);
  });

  test("a missing option is named", async () => {
    expect(await refusal(load("mtsamples", reports))).toBe('loader_options: "cut_at" is missing. Add it.');
  });
});

describe("race_based_med", () => {
  const run = (text: string, colour = "auto") =>
    `<w:r><w:rPr><w:color w:val="${colour}"/></w:rPr><w:t>${text}</w:t></w:r>`;
  const paragraph = (...runs: string[]) => `<w:p>${runs.join("")}</w:p>`;
  const docx = async (body: string) => ({
    "a.docx": await zip([["word/document.xml", `<w:document xmlns:w="w"><w:body>${body}</w:body></w:document>`]]),
  });
  const body = [
    paragraph(run("A title", "FF0000")),
    paragraph(run("Run 1: Why: so?")),
    paragraph(run("Same.")),
    paragraph(run("Run 2: Other?", "FF0000")),
    paragraph(
      run("See"),
      '<w:r><w:tab/><w:br w:type="page"/><w:noBreakHyphen/><w:br/></w:r>',
      `<w:hyperlink>${run("a &amp; b", "FF0000")}</w:hyperlink>`,
    ),
    `<w:tbl><w:tr><w:tc>${paragraph(run("In a table.", "FF0000"))}</w:tc></w:tr></w:tbl>`,
    paragraph(run("Run 3:")),
    paragraph(run("Run 4: Why: so?")),
    paragraph(run("Same.", "ff0000")),
  ].join("");

  test("only red runs in a response count, and equal items merge unless corrected", async () => {
    expect(await load("race_based_med", await docx(body))).toEqual({
      rows: [
        { question: "Why: so?", response: "Same.", answer: "yes" },
        { question: "Other?", response: "See\t-\na & b", answer: "no" },
      ],
      inferred: ["1 run left out, with no question", "1 run merged with an equal one"],
    });
    const { rows } = await load("race_based_med", await docx(body), { variant: "corrected" });
    expect(rows.map(({ answer }) => answer)).toEqual(["no", "no", "yes"]);
  });

  test("another kind of file, or a broken one, is refused", async () => {
    expect(await refusal(load("race_based_med", { "a.docx": "SECRET" }))).toMatch(/^a.docx: it is not a Word doc/);
    expect(await refusal(load("race_based_med", await docx("<SECRET>")))).toMatch(/^a.docx:1: this is not well-formed/);
  });
});

describe("n2c2", () => {
  const options = { criterion: "HBA1C", definition: "Ours.", note: "{number}|{date}|{text}" };

  test("notes are numbered, and the current date is the last that is given", async () => {
    const xml = n2c2Patient(["Record date: 2090-01-02\r\n\r\n\r\n{date} <b>", "Undated."], { HBA1C: "met" });
    expect(await load("n2c2_ct_matching", { "1.xml": xml }, options)).toEqual({
      rows: [
        {
          definition: "Ours.",
          note_count: "2",
          notes: `1|2090-01-02|Record date: 2090-01-02\n{date} <b>\n${"*".repeat(50)}\n\n2||Undated.`,
          current_date: "2090-01-02",
          answer: "yes",
        },
      ],
      inferred: ["1 note without a date"],
    });
  });

  test.each([
    ["no tag", n2c2Patient(["SECRET"], { ENGLISH: "met" }), "whether HBA1C is met"],
    ["an odd tag", n2c2Patient(["SECRET"], { HBA1C: "SECRET" }), "whether HBA1C is met"],
    ["no text", '<a><TAGS><HBA1C met="met"/></TAGS></a>', "no TEXT"],
    ["a cut file", "<a><TEXT>SECRET", "not well-formed"],
    ["an empty file", "", "not well-formed"],
  ])("%s is an error, never a no", async (_, xml, problem) => {
    expect(await refusal(load("n2c2_ct_matching", { "1.xml": xml }, options))).toMatch(RegExp(`^1.xml.*${problem}`));
  });
});

describe("DischargeMe", () => {
  const options = { brief_hospital_course: "Course", discharge_instructions: "Advice" };
  const tables = Object.fromEntries(
    Object.entries(dischargeFiles()).map(([path, bytes]) => [basename(path, ".gz"), gunzipSync(bytes).toString()]),
  );

  test("whatever the joins leave out is counted", async () => {
    const { rows, inferred } = await load("dischargeme", tables, options);
    expect(rows.map(({ radiology }) => /\d+/.exec(radiology)[0]).join()).toBe("20,20,21,21,10,10,70,70");
    expect(rows[0]).toMatchObject({ section: "Course", discharge: " \nSECRET 20\r\n\nAdvice 20.\nAgain: Advice 20. " });
    expect(inferred).toEqual([
      "3 discharge notes left out, with no diagnosis, triage or emergency stay",
      "1 discharge note left out, after an admission's first",
      "5 radiology reports not shown, after an admission's first",
      "2 admissions left out, with no radiology report or no targets",
      "1 target not found word for word in the note, and so not cut",
    ]);
  });

  test("corrected, both sections are cut", async () => {
    const { rows } = await load("dischargeme", tables, { ...options, variant: "corrected" });
    expect(rows.slice(0, 2).map(({ discharge }) => discharge)).toEqual(Array(2).fill(" \nSECRET 20\r\n\n\nAgain:  "));
  });

  test("a missing table or column is named", async () => {
    const { "triage.csv": _, ...rest } = tables;
    expect(await refusal(load("dischargeme", rest, options))).toContain("exactly one triage.csv");
    const renamed = { ...tables, "radiology.csv": "hadm_id,body\n10,SECRET\n" };
    expect(await refusal(load("dischargeme", renamed, options))).toMatch(/^radiology.csv: it has no column "text"/);
  });

  test("a run's error names the source and line of a bad cell, and no call is made", async () => {
    const files = { ...dischargeFiles(), [`${DISCHARGE_FOLDER}/triage.csv.gz`]: gzipSync("subject_id\n1\nSECRET\n") };
    const benchmark = {
      dataset_file: undefined,
      source: Object.keys(files).map((path) => ({ path })),
      loader: "helm.dischargeme",
      loader_options: options,
    };
    const project = await study({ files, benchmark });
    const { code, stderr } = await project.titer(["run"]);
    expect(stderr).toContain('triage.csv.gz/triage.csv:3: "subject_id" in this row is not a whole number.');
    expect([code, stderr.includes("SECRET"), project.server.take()]).toEqual([2, false, []]);
  });
});

describe("MedAlign", () => {
  const files = Object.fromEntries(Object.entries(medalignFiles()).map(([path, text]) => [basename(path), text]));
  const options = { max_length: "400", template: "{ehr} {question}" };

  test("a record keeps its end, and what is cut or left out is counted", async () => {
    const { rows, inferred } = await load("medalign", { ...files, "7.xml": "A\r\n<|endoftext|>" }, options);
    expect(rows[0].record).toMatch(/^.{200,600}37\.199°C<\/visit>\n$/s);
    expect(rows[1]).toEqual({ question: "Sum up the {ehr}.", record: "A\n<|endoftext|>", reference: "Response 1." });
    expect(inferred).toEqual([
      "1 response left out, being by another annotator",
      "1 response left out, with no instruction",
      "1 instruction left out, with no response",
      "3 records cut to fit max_length",
      "1 record cut to nothing by max_length",
    ]);
  });

  test("a missing or doubled record, or a bad limit, is refused", async () => {
    const { "8.xml": _, ...rest } = files;
    expect(await refusal(load("medalign", rest, options))).toContain("for which there is no record");
    expect(await refusal(load("medalign", { ...files, "8.xml.bak": "" }, options))).toContain("the same patient");
    expect(await refusal(load("medalign", files, { ...options, max_length: "1e5" }))).toMatch(/^max_length=1e5: it/);
  });
});

describe("EHRSHOT", () => {
  const day = (number: number) => new Date(Date.UTC(2020, 0, number));
  const parquet = (names: string[], rows: unknown[][]) =>
    Buffer.from(
      parquetWriteBuffer({ columnData: names.map((name, index) => ({ name, data: rows.map((row) => row[index]) })) }),
    );
  const meds = (...labels: unknown[][]) => ({
    "labels.parquet": parquet(["subject_id", "prediction_time", "boolean_value"], labels),
    "data.parquet": parquet(
      ["code", "text_value", "time", "subject_id"],
      [
        ["late", "", day(3), 10n],
        ["z", "", day(1), 10n],
        ["other", "", day(1), 9n],
        ["a", "", day(1), 10n],
        ["undated", "", null, 10n],
        ["future", "", day(4), 10n],
      ],
    ),
  });
  const options = {
    frame: "{instruction}{record}",
    record: "{ehr}",
    instruction: "",
    role: "Nurse",
    condition: "Gout",
    question: "Soon?",
    max_length: "100",
  };
  const unsorted = meds([10n, day(3), true], [9n, day(3), false], [10n, day(2), false], [11n, day(1), true]);

  test("each label stays with its own timeline, which stops at its time", async () => {
    expect(await load("ehrshot", unsorted, options)).toEqual({
      rows: [
        { input: "- other", answer: "no" },
        { input: "- z\n- a", answer: "no" },
        { input: "- z\n- a\n- late", answer: "yes" },
        { input: "", answer: "yes" },
      ],
      inferred: ["1 event not shown, having no time", "1 label with no earlier event"],
    });
  });

  test("so does each of a sample", async () => {
    // NumPy's permutation of 4 with seed 1 is 3, 2, 0, 1.
    const { rows, inferred } = await load("ehrshot", unsorted, { ...options, sample: "2" });
    expect(rows).toEqual([
      { input: "- z\n- a", answer: "no" },
      { input: "", answer: "yes" },
    ]);
    expect(inferred).toContain("2 labels left out by the seeded sample");
  });

  test("inputs over the limit are counted, and it is an error if all are", async () => {
    const { inferred } = await load("ehrshot", unsorted, { ...options, max_length: "5" });
    expect(inferred).toContain("1 label left out, with an input over max_length");
    const tight = { ...options, instruction: "{role} {question}", max_length: "1" };
    expect(await refusal(load("ehrshot", unsorted, tight))).toContain("every input is longer");
  });

  test("a label with no value or no time is an error, never a no", async () => {
    expect(await refusal(load("ehrshot", meds([9n, day(1), true], [9n, day(2), null]), options))).toMatch(
      /^labels.parquet: "boolean_value" in row 2 is not true or false/,
    );
    expect(await refusal(load("ehrshot", meds([9n, "SECRET", true]), options))).toContain("is not a time");
  });
});
