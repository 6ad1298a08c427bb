import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { openTable } from "../../../base/formats/open.ts";
import { folder } from "../../support/folder.ts";
import { read, refusal, zip } from "./files.ts";

test.each([
  ["an old Excel or Word file", Buffer.from("d0cf11e0a1b11ae1", "hex")],
  ["a PDF", "%PDF-1.7\n"],
  ["a Word document", await zip([["word/document.xml", "SECRET"]])],
  ["a zip archive", await zip([["a.csv", "SECRET"]])],
  ["a web page", "\ufeff\n<!DOCTYPE html>\n<title>Sign in</title>"],
  ["a web page", '<html lang="en"><body>SECRET'],
  ["XML", '<?xml version="1.0"?><rows/>'],
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n"],
])("%s is called what it is", async (what, content) => {
  expect(await refusal(read(content, "data.csv"))).toContain(`this is ${what}`);
});

test.each(["PAR1", "PK", "[id]", "{id}", "<html>"])("a CSV file's first column may be named %s", async (name) => {
  expect(await read(`${name},correct_answer\n1,2\n`)).toMatchObject({
    format: "csv",
    columns: [name, "correct_answer"],
  });
});

test("a format that the file doesn't have is refused", async () => {
  expect(await refusal(read("q,a\n1,2\n", "", { format: "parquet" }))).toContain("given as parquet, which it is not");
});

test("text is one row, whatever it holds", async () => {
  expect(await read("\ufeff<html>\r\na,b\r", "in/a.html", { format: "text" })).toMatchObject({
    columns: ["file", "text"],
    rows: [["in/a.html", "<html>\na,b\n"]],
  });
});

const TITLED = "Set;question\nMade by;Jo\nQuestion;Gold Label\nx, y;z\n";

test.each([
  [TITLED, { expected: ["question", "gold_label", "absent"] }, ["cells separated by semicolons", "header on line 3"]],
  [TITLED, { headerRow: 3 }, ["cells separated by semicolons"]],
  [`${"title\n".repeat(40)}Question,Gold Label\n"x, y",z`, { headerRow: 41 }, []],
  ['Ward export\n\nQuestion,Gold Label\n"x, y",z', { expected: ["absent"] }, ["header on line 3"]],
  ["Question\tGold Label\nx, y\tz", { format: "tsv" }, []],
])("the header of %j is found, given %j", async (content, reading, inferred) => {
  expect(await read(content, "", reading)).toMatchObject({
    columns: ["Question", "Gold Label"],
    rows: [["x, y", "z"]],
    inferred,
  });
});

test("a header row with nothing on it is refused", async () => {
  expect(await refusal(read("q,a\n\n1,2\n", "", { headerRow: 2 }))).toContain("2: there is no header here.");
});

test.skipIf(process.platform === "win32")("a table that is abandoned holds no file open", async () => {
  const dir = folder({ csv: `q,a\n${"1,2\n".repeat(200_000)}`, jsonl: '{"q": 1}\n'.repeat(100_000) });
  const before = readdirSync("/dev/fd").length;
  for (const name of ["csv", "jsonl"])
    await (await openTable(dir.path(name), "", {})).rows[Symbol.asyncIterator]().next();
  expect(readdirSync("/dev/fd").length).toBe(before);
});
