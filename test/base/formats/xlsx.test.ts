import fc from "fast-check";
import { expect, test } from "vitest";
import type { ReadOptions } from "../../../base/formats/table.ts";
import { shownNumber } from "../../../base/formats/xlsx-numbers.ts";
import { read, refusal, zip } from "./files.ts";

const escaped = (text: string) => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** A cell is its own XML if it starts with "<c", and otherwise its text. */
const sheet = (rows: string[][], merges: string[] = []) => {
  const cell = (text: string) =>
    text.startsWith("<c") ? text : `<c t="inlineStr"><is><t>${escaped(text)}</t></is></c>`;
  const data = rows.map((cells) => `<row>${cells.map(cell).join("")}</row>`).join("");
  return `<worksheet><sheetData>${data}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells></worksheet>`;
};

const STRINGS = `<sst><si><t/></si><si><r><t xml:space="preserve">5 </t></r>
  <r><rPr><b/></rPr><t>mg_x000D_\r\n_x005F_x0041_</t></r><rPh><t>guide</t></rPh></si></sst>`;
const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts>
  <cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
  <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="2"/></cellXfs></styleSheet>`;

const workbook = (sheets: Record<string, string>) => {
  const names = Object.keys(sheets);
  const relation = (id: string, kind: string) => `<Relationship Id="${id}" Type="types/${kind}" Target="${id}.xml"/>`;
  const tags = names.map(
    (name) => `<x:sheet name="${name}" r:id="${name}" ${name === "Hidden" ? 'state="hidden"' : ""}/>`,
  );
  const relations = [
    ...names.map((name) => relation(name, "worksheet")),
    relation("sst", "sharedStrings"),
    relation("styles", "styles"),
  ];
  return zip([
    ["xl/workbook.xml", `<x:workbook><x:sheets>${tags.join("")}</x:sheets></x:workbook>`],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${relations.join("")}</Relationships>`],
    ["xl/sst.xml", STRINGS],
    ["xl/styles.xml", STYLES],
    ...names.map((name): [string, string] => [`xl/${name}.xml`, sheets[name]]),
  ]);
};

const readBook = async (sheets: Record<string, string>, reading?: ReadOptions) =>
  read(await workbook(sheets), "named.csv", reading);

test.each([
  ['<c t="s"><v>1</v></c>', "5 mg\r\n_x0041_"],
  ["<c><v>1.0</v></c>", "1"],
  ['<c s="1"><v>7</v></c>', "007"],
  ['<c s="2"><v>45293</v></c>', "2024-01-02"],
  ['<c t="b"><v>0</v></c>', "FALSE"],
  ["<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>", "0.3"],
  ['<c t="str"><f>A1</f><v>text</v></c>', "text"],
  ['<c t="str"><f>""</f><v></v></c>', ""],
])("%s is %j", async (xml, text) => {
  expect(
    await readBook({
      S: sheet([
        ["id", "__proto__"],
        ["x", xml],
      ]),
    }),
  ).toMatchObject({ format: "xlsx", sheet: "S", rows: [["x", text]], inferred: [] });
});

test.each([
  ["1.1000000000000001", "General", "1.1"],
  ["9.9999999999999995E-8", "General", "0.0000001"],
  ["12345678901234567890", "General", "12345678901234567890"],
  ["1.1", "0.00", "1.10"],
  ["1.2345", "0.00", "1.2345"],
  ["0.125", "0.0%", "12.5%"],
  ["0.1255", "0%", "12.55%"],
  ["-5", "0;[Red]0", "-5"],
  ["5", '0 "mg"', "5 mg"],
  ["1", "d/m/yy", "1900-01-01"],
  ["45293.5", "d/m/yy", "2024-01-02T12:00:00"],
  ["0.60416666666666663", "h:mm AM/PM", "14:30"],
  ["1.25", "[h]:mm:ss", "30:00:00"],
])("%s with the format %s is %s", (stored, pattern, text) => {
  expect(shownNumber({ stored, pattern, isFormula: false, countsFrom1904: false }).text).toBe(text);
});

test("dates may count from 1904", () => {
  expect(shownNumber({ stored: "43831", pattern: "d/m/yy", isFormula: false, countsFrom1904: true }).text).toBe(
    "2024-01-02",
  );
});

test("no number format loses a digit", () => {
  const pattern = fc.constantFrom("General", "0", "0.00", "000", "#,##0.0");
  fc.assert(
    fc.property(fc.integer(), fc.integer({ min: 0, max: 9 }), pattern, (digits, places, pattern) => {
      const stored = String(digits / 10 ** places);
      const { text } = shownNumber({ stored, pattern, isFormula: false, countsFrom1904: false });
      expect(Number(text.replaceAll(",", ""))).toBe(Number(stored));
    }),
  );
});

test("titles, empty rows, merged cells and hidden digits are dealt with and reported", async () => {
  const rows = [
    ["Ward export", '<c t="e"><v>#REF!</v></c>'],
    [],
    ["", "group", "q", "dose", "unit"],
    ["0", "g1", "a", '<c s="3"><v>1.125</v></c>', "mg"],
    ["1", "", "b", "2", "mg"],
    [""],
    ["2", "", '<c r="D7"><v>3</v></c>', "g"],
    [""],
  ];
  expect(await readBook({ S: sheet(rows, ["B4:B6"]).replace("<row>", '<row hidden="1">') })).toMatchObject({
    columns: ["group", "q", "dose", "unit"],
    headerLine: 3,
    rows: [
      ["g1", "a", "1.125", "mg"],
      ["g1", "b", "2", "mg"],
      ["", "", "3", "g"],
    ],
    lines: [4, 5, 7],
    inferred: [
      "header on row 3",
      "1 row of empty cells skipped",
      "1 merged cell filled from above",
      "1 number read with digits that the sheet hides",
      "unnamed column A left out",
    ],
  });
});

test("the sheet is the one named, the only one in use, or the only one with the benchmark's columns", async () => {
  const [Notes, Cases] = [
    sheet([["About"], ["text"]]),
    sheet([
      ["Question", "a"],
      ["x", "y"],
    ]),
  ];
  expect(await readBook({ Empty: sheet([]), Hidden: Notes, Cases })).toMatchObject({ sheet: "Cases", inferred: [] });
  expect(await readBook({ Hidden: Notes, Cases }, { sheet: "hidden" })).toMatchObject({ rows: [["text"]] });
  expect(await readBook({ Notes, Cases }, { expected: ["question"] })).toMatchObject({
    rows: [["x", "y"]],
    inferred: ['sheet "Cases" chosen, as it has the benchmark\'s columns'],
  });
  expect(await refusal(readBook({ Notes, Cases }))).toContain('several sheets: "Notes" and "Cases". Set sheet');
  expect(await refusal(readBook({ Cases, More: Cases }, { expected: ["question"] }))).toContain("several sheets");
  expect(await refusal(readBook({ Cases }, { sheet: "Case" }))).toContain('Did you mean "Cases"?');
});

test.each([
  ["3: cell B3 shows a formula error.", ["SECRET", '<c t="e"><v>#DIV/0!</v></c>'], []],
  ["3: cell B3 has a formula with no saved result.", ["SECRET", "<c><f>1+1</f><v/></c>"], []],
  ["3: cell C3 is in a column with no name.", ["x", "y", "SECRET"], []],
  ["3: this row repeats the header.", ["q", "a"], []],
  ["3: this row is merged with the header.", ["", "SECRET"], ["A1:A3"]],
  ["this xlsx file is damaged", ["<c><v>SECRET</c>"], []],
])("a broken sheet is refused with: %s", async (message, last, merges) => {
  expect(await refusal(readBook({ S: sheet([["q", "a"], ["x", "y"], last], merges) }, { headerRow: 1 }))).toContain(
    message,
  );
});

test("a sheet of many blocks gives every row", async () => {
  const rows = Array.from({ length: 3000 }, (_, index) => [`é€😀 <${index}>`, `${index}`]);
  expect((await readBook({ S: sheet([["q", "a"], ...rows]) })).rows).toEqual(rows);
});
