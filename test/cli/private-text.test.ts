// Each kind of bad data holds a canary word. It must be quoted for a public benchmark, and never for a private one.
import { statSync } from "node:fs";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { zip } from "../base/formats/files.ts";
import { jsonl, png } from "../support/declared.ts";
import { folder } from "../support/folder.ts";
import { runInProcess } from "../support/in-process.ts";
import { jury, study } from "../support/study.ts";

const CANARY = "Valcanary";
const HEADER = "question,correct_answer\n";
const ROWS = `${HEADER}${CANARY},yes\n`;
const row = (more = {}) => ({ question: CANARY, correct_answer: "yes", ...more });
const lines = (rows: object[], keys = {}) => [{ dataset_file: "d.jsonl", ...keys }, { "d.jsonl": jsonl(rows) }];
const zipped = async (files: [string, string][], keys = {}) => [
  { dataset_file: "d.zip", ...keys },
  { "d.zip": await zip(files) },
];
const plugin = (code: string, keys: object) => [keys, { "plugins/p.mjs": `export const ${code};`, "data.csv": ROWS }];
const metric = (score: string) => plugin(`metrics = { m: { score: ${score} } }`, { metrics: [{ name: "plugin.m" }] });

const QUOTING = {
  "a metric's exception": () => metric("({ fields }) => JSON.parse(fields.question)"),
  "an exception that has marks of its own": () => metric('({ fields }) => { throw "\\ufdd1\\n" + fields.question; }'),
  "a loader's exception": () => plugin("loaders = { l: ({ text }) => { throw new Error(text); } }", { loader: "l" }),
  "an annotator's exception": () =>
    plugin('annotators = { a: { criteria: ["c"], prompt: ({ question }) => BigInt(question), read: () => {} } }', {
      metrics: [jury(["a"], { prompt_file: undefined, annotator: "a" })],
    }),
  "a media cell": () => lines([row({ image: `${CANARY}.png` })], { media: "image" }),
  "media files of one name": () => [
    { dataset_file: "d.jsonl", media: "image", media_source: "scans" },
    {
      "d.jsonl": jsonl([row({ image: "x.png" })]),
      [`scans/${CANARY}/x.png`]: png("a"),
      "scans/other/x.png": png("b"),
    },
  ],
  "a split's value": () => lines([row({ part: CANARY })], { split_field: "part", split: "test" }),
  "the split that has the labels": () =>
    lines([row({ part: CANARY }), row({ part: "test", correct_answer: "" })], {
      task: "short_answer",
      input: "question",
      split_field: "part",
      split: "test",
    }),
  "a key that some rows lack": () => lines([row({ [CANARY]: 1 }), row()]),
  "a key that holds the rows": () => [{ dataset_file: "d.json" }, { "d.json": JSON.stringify({ [CANARY]: [row()] }) }],
  "keys that each hold rows": () => [
    { dataset_file: "d.json" },
    { "d.json": JSON.stringify({ [CANARY]: [row()], other: [row()], note: "" }) },
  ],
  "a first row taken for the header": () => [{}, { "data.csv": `${CANARY},yes\nb,no\n` }],
  "a column that one file lacks": () =>
    zipped([
      ["a.csv", `${CANARY},${HEADER}1,2,3\n`],
      ["b.csv", ROWS],
    ]),
  "the name of a broken file in a zip": () => zipped([[`${CANARY}.csv`, `${HEADER}a,b,c\n`]]),
  "the name of a broken file in a folder": () => [{ dataset_file: "d" }, { [`d/${CANARY}.csv`]: `${HEADER}a,b,c\n` }],
  "files that are not data": () =>
    zipped([
      [`${CANARY}.pdf`, "a"],
      ["b.pdf", "b"],
    ]),
  "the names of sheets": async () => [
    { dataset_file: "d.xlsx", sheet: "absent" },
    {
      "d.xlsx": await zip([
        ["xl/workbook.xml", `<workbook><sheets><sheet name="${CANARY}" r:id="a"/></sheets></workbook>`],
        [
          "xl/_rels/workbook.xml.rels",
          '<Relationships><Relationship Id="a" Type="t/worksheet" Target="a.xml"/></Relationships>',
        ],
        ["xl/a.xml", "<worksheet/>"],
      ]),
    },
  ],
  "a file that is in a zip twice": () =>
    zipped([
      [`${CANARY}.csv`, ROWS],
      [`${CANARY}.csv`, ROWS],
    ]),
};

const choice = { task: "multiple_choice", input: "question", options: "options" };
const SILENT = {
  "an answer that is no option": () => lines([row({ options: [CANARY, "b"], correct_answer: `${CANARY}s` })], choice),
  "an answer that is no label": () =>
    lines([row({ correct_answer: CANARY })], { task: "classification", input: "question", labels: ["a", "b"] }),
  "a filter that keeps nothing": () => lines([row()], { filter: { question: "other" } }),
  "broken JSON": () => [{ dataset_file: "d.jsonl" }, { "d.jsonl": `{"question": ${CANARY}}\n` }],
};

const studyOf = async (fault: () => unknown, access: string) => {
  const [keys, files] = await fault();
  return study({ benchmark: { ...keys, access }, model: { allow_private: true }, files });
};

const printedBy = async (fault: () => unknown, access: string, env = {}) =>
  runInProcess(["run", "--json"], (await studyOf(fault, access)).root, env);

test.each(Object.entries(QUOTING))("%s is quoted only if the benchmark is not private", async (_, fault) => {
  const [open, closed] = [await printedBy(fault, "public"), await printedBy(fault, "private")];
  expect(open.stderr).toContain(CANARY);
  expect(closed.stdout + closed.stderr).not.toContain(CANARY);
  expect(closed.code).toBe(open.code);
  expect(JSON.stringify([open, closed])).not.toMatch(/[\ufdd0-\ufdd3]|has a bug/);
});

test.each(Object.entries(SILENT))("%s is not quoted", async (_, fault) => {
  const { code, stdout, stderr } = await printedBy(fault, "gated");
  expect(code).toBe(2);
  expect(stdout + stderr).not.toContain(CANARY);
});

test.each([
  ["a provider", ({ prompt }) => ({ status: 400, body: { error: { message: `Bad input: ${prompt}` } } })],
  ["a judge", ({ prompt }) => `{"${CANARY}": ${prompt}`],
])("%s that repeats the prompt is not quoted", async (_, behaviour) => {
  const benchmark = { access: "private", metrics: [jury(["a"])] };
  const { root } = await study({ benchmark, behaviour, model: { allow_private: true }, files: { "data.csv": ROWS } });
  const { code, stdout, stderr } = await runInProcess(["run", "--json"], root, {});
  expect(code).toBe(1);
  expect(stdout + stderr).not.toContain(CANARY);
});

test("a withheld error gives the place, and its text only to someone who asks", async () => {
  const fault = QUOTING["the name of a broken file in a zip"];
  expect((await printedBy(fault, "gated")).stderr).toMatch(/d\.zip\/\[withheld\]:2: .* gated\. .*TITER_SHOW_TEXT=1/);
  const asked = await printedBy(fault, "gated", { TITER_SHOW_TEXT: "1" });
  expect(asked.stderr).toContain(`d.zip/${CANARY}.csv:2: `);
  expect(asked.stdout).not.toContain(CANARY);

  const error = await (await studyOf(fault, "gated")).run().catch((cause) => cause);
  expect(inspect(error, { showHidden: true }) + JSON.stringify(error) + error.stack).not.toContain(CANARY);
  expect(error.messageWithText()).toContain(CANARY);
});

test("onboard withholds a first row that it took for the header", async () => {
  const { root } = folder({ "d.csv": `${CANARY},yes\nb,no\n` });
  const { code, stdout, stderr } = await runInProcess(["onboard", "d.csv", "--access", "private", "--json"], root, {});
  expect(code).toBe(2);
  expect(stdout + stderr).not.toContain(CANARY);
});

test.skipIf(process.platform === "win32")("only its owner can read an output that has private text", async () => {
  const project = await studyOf(() => [{}, {}], "private");
  await project.run();
  const othersCanRead = async (command: string, output: string, file: string, ...flags: string[]) => {
    expect((await runInProcess([command, "-o", output, ...flags], project.root, {})).code).toBe(0);
    return (statSync(project.path(file)).mode & 0o077) !== 0;
  };
  expect(await othersCanRead("bundle", "a.zip", "a.zip", "--include-text")).toBe(false);
  expect(await othersCanRead("bundle", "a", "a", "--include-text")).toBe(false);
  expect(await othersCanRead("report", "site", "site/index.html", "--include-text")).toBe(false);
  expect(await othersCanRead("bundle", "b.zip", "b.zip")).toBe((process.umask() & 0o044) !== 0o044);
});
