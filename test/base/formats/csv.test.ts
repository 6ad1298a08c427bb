import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { csvRows } from "../../../base/formats/csv-rows.ts";
import { openTable } from "../../../base/formats/open.ts";
import { folder } from "../../support/folder.ts";
import { csv, study } from "../../support/study.ts";

const read = async (content: string | Buffer, dir = folder()) => {
  dir.write("data.csv", content);
  const table = await openTable(dir.path("data.csv"), "data.csv", {});
  const rows = [];
  for await (const { fields } of table.rows) rows.push(Object.values(fields));
  return { rows, inferred: table.inferred() };
};

describe.each(["correct_answer", "plan"])("a file whose last column is %s", (last) => {
  const ROWS = [
    ["007", "5 µg – daily; or, weekly", "1.10"],
    ["NA", 'Says "fine"', "TRUE"],
    ["None", "", " padded "],
  ];
  const clean = csv([["id", "note", last], ...ROWS]);
  const separated = (mark: string) =>
    [["id", "note", last], ...ROWS]
      .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(mark))
      .join("\n");

  test.each([
    ["as it is", clean, []],
    ["with a BOM", `\ufeff${clean}`, []],
    ["with CRLF", clean.replaceAll("\n", "\r\n"), []],
    ["with CR", clean.replaceAll("\n", "\r"), []],
    ["with blank lines", `${clean.replaceAll("\n", "\n\n")}  \n`, []],
    ["with an empty last column", clean.replaceAll("\n", ",\n"), []],
    ["with an unnamed index column", clean.replace(/^(?=.)/gm, (_, at) => (at === 0 ? "," : `${at},`)), []],
    ["in Windows-1252", iconv.encode(clean, "win1252"), ["read as Windows-1252"]],
    ["in UTF-16", iconv.encode(clean, "utf16"), ["read as UTF-16LE"]],
    ["with semicolons", separated(";"), ["cells separated by semicolons"]],
    ["with tabs", separated("\t"), ["cells separated by tabs"]],
    [
      "with spaces after commas",
      separated(", ").replace(/^.*/, `id, note, ${last}`),
      ["spaces after separators dropped"],
    ],
    ["with a sep= line", `sep=;\n${separated(";")}`, ["cells separated by semicolons", "header on line 2"]],
    ["with a title", `Ward export,,\n\n${clean}`, ["header on line 3"]],
    ["with comma-only rows", `${clean},,\n,,\n`, ["2 rows of empty cells skipped"]],
  ])("gives the cells as typed %s", async (_, content, inferred) => {
    expect(await read(content)).toEqual({ rows: ROWS, inferred });
  });
});

test("one column is read whole, though its cells hold other separators", async () => {
  expect((await read('note\nfever; cough\nrash; itch\n"pain, mild"\n')).rows).toEqual([
    ["fever; cough"],
    ["rash; itch"],
    ["pain, mild"],
  ]);
});

test("a quote inside an unquoted cell is text", async () => {
  expect((await read("height,correct_answer\n5'10\" tall,yes\n6'1\",no\n")).rows).toEqual([
    ["5'10\" tall", "yes"],
    ["6'1\"", "no"],
  ]);
});

test("a cell may start with a quoted word, and a file may mix its line ends", async () => {
  expect((await read('note,correct_answer\r\n"Big" heart,yes\nplain,no\r"quoted",yes\r\n')).rows).toEqual([
    ['"Big" heart', "yes"],
    ["plain", "no"],
    ["quoted", "yes"],
  ]);
});

test.each([
  ["", "2: a quote in this row is never closed."],
  ['"', "2: this row is over 64 MB."],
])("an open quote in a large file that ends in %j is refused without parsing the rest", async (end, message) => {
  const pieces = ['q,a\n"open,yes\n', ...Array(300).fill("some text,no\n".repeat(20_000)), end];
  const taken: number[] = [];
  function* text() {
    const pass = taken.push(0) - 1;
    for (const piece of pieces) {
      taken[pass]++;
      yield piece;
    }
  }
  const readAll = async () => {
    for await (const _ of csvRows(text, { delimiter: "," }));
  };
  await expect(readAll()).rejects.toThrow(message);
  // The first pass feeds the parser, and the second only searches for a quote.
  expect(taken).toEqual([2, pieces.length]);
});

test("a quoted cell may be longer than a block of the file", async () => {
  const long = "a line with no quote\n".repeat(40_000);
  expect((await read(`note,correct_answer\n"${long}",yes\nnext,no`)).rows).toEqual([
    [long, "yes"],
    ["next", "no"],
  ]);
});

test("any cells survive being written and read", async () => {
  const dir = folder();
  const cell = fc.string({ unit: fc.constantFrom("a", "é", "😀", " ", ",", ";", '"', "\n", "\r\n", "\t") });
  await fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.tuple(
          cell,
          cell.map((text) => `${text}x`),
        ),
      ),
      async (rows) => {
        expect((await read(csv([["note", "correct_answer"], ...rows]), dir)).rows).toEqual(rows);
      },
    ),
  );
});

test.each([
  [
    'q,correct_answer\n"two\r\nlines",yes\nSECRET, and more,no\n',
    "data.csv:4: this row has 3 cells, and the header has 2.",
  ],
  ["q,correct_answer\nfine,yes\nSECRET\n", "data.csv:3: this row has 1 cell, and the header has 2."],
  ['q,correct_answer\nfine,yes\n"SECRET,no\nlast,yes\n', "data.csv:3: a quote in this row is never closed."],
  ['q,correct_answer\n"SECRET,no\n"swallowed",yes\n', "data.csv:2: a quote that opens in this row runs on"],
  ["q,correct_answer\nSECRET,yes\nq,correct_answer\n", "data.csv:3: this row repeats the header."],
  ["q,q,correct_answer\n1,2,3\n", "data.csv:1: columns 1 and 2 have the same name."],
  [
    "q,correct_answer,incorrect_answers\n1,yes,['SECRET']\n",
    "data.csv:2: this row has incorrect_answers that is not a JSON list",
  ],
  ["q,correct_answer\n", "data.csv:1: there are no rows below the header."],
  ["", "data.csv:1: the file has no header row."],
  ["PK\x03\x04\x14\0\0\0", "data.csv: this zip file is damaged"],
])("%j is refused with its line and none of its text", async (content, message) => {
  const s = await study({ files: { "data.csv": content, "prompt.txt": "{q}" } });
  const error = await s.run().catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("SECRET");
  expect(s.server.calls).toEqual([]);
});

test("cells reach the request and the reference as typed, and what was inferred is said once and cited", async () => {
  const s = await study({
    files: {
      "data.csv": "Question;Correct Answer;__proto__\n007;007;a\n1.10;1.10;b\nNA;NA;c\n",
      "prompt.txt": "\ufeff{__proto__}\r\n{question}\r\n",
    },
    behaviour: ({ prompt }) => prompt.split("\n")[1],
  });
  const { runs, warnings } = await s.report();
  expect(s.server.calls.map(({ prompt }) => prompt).sort()).toEqual(["a\n007\n\n", "b\n1.10\n\n", "c\nNA\n\n"]);
  expect(runs[0].scores.exact_match.mean).toBe(1);
  expect([warnings, (await s.report()).warnings]).toEqual([["data.csv: cells separated by semicolons."], []]);
  expect(s.manifest(runs[0]).data[0].inferred).toEqual(["cells separated by semicolons"]);
});

test("rows, lines and errors are the same however the text is cut into pieces", async () => {
  const outcome = async (rows: AsyncIterable<unknown>) => {
    const found = [];
    try {
      for await (const row of rows) found.push(row);
      return found;
    } catch (error) {
      return String(error);
    }
  };
  const unit = fc.constantFrom(...'aé ,;"\r\n', '""', '","', '"\n', "\r\n", "\nno quote here");
  const piece = fc.string({ unit, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.array(piece), fc.constantFrom(",", ";"), fc.boolean(), async (pieces, delimiter, lenient) => {
      const dialect = { delimiter, lenient };
      expect(await outcome(csvRows(() => pieces, dialect))).toEqual(
        await outcome(csvRows(() => [pieces.join("")], dialect)),
      );
    }),
    { numRuns: 1500 },
  );
});
