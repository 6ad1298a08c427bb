import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { describe, expect, test } from "vitest";
import { isArchive, membersOf } from "../../../base/formats/archive.ts";
import { checkExpansion } from "../../../base/formats/limits.ts";
import { folder } from "../../support/folder.ts";
import { refusal, zip } from "./files.ts";

type Files = [name: string, content: string | Buffer, options?: object][];

const tar = (files: Files) => {
  const archive = pack();
  for (const [name, content, options] of files) archive.entry({ name, ...options }, content);
  archive.finalize();
  return buffer(archive);
};

const stored = (content: string | Buffer) => folder({ blob: content }).path("blob");

const unpack = async (archive: Buffer, name = "") => {
  const members: [string, string][] = [];
  for await (const member of membersOf(stored(archive), name)) {
    if (member.name === "begun") for await (const _ of member.content) break;
    else if (member.name !== "skipped") members.push([member.name, String(await buffer(member.content))]);
  }
  return members;
};

const LONG_NAME = `${"é/".repeat(90)}notes.txt`;

describe.each([
  ["zip", zip],
  ["tar", tar],
  ["tar.gz", async (files: Files) => gzipSync(await tar(files))],
])("a %s", (_, packed) => {
  test("gives its files without system files, though some are left unread", async () => {
    const large = randomBytes(600_000);
    const archive = await packed([
      ["./a.csv", "one"],
      ["skipped", large],
      ["__MACOSX/a.csv", "x"],
      ["begun", large],
      ["in/._a.csv", "x"],
      ["empty", ""],
      [LONG_NAME, "two"],
    ]);
    expect(await isArchive(stored(archive))).toBe(true);
    expect(await unpack(archive)).toEqual([
      ["a.csv", "one"],
      ["empty", ""],
      [LONG_NAME, "two"],
    ]);
  });

  test("may be empty", async () => {
    const archive = await packed([]);
    expect([await isArchive(stored(archive)), await unpack(archive)]).toEqual([true, []]);
  });

  test("may hold data that compresses very well", async () => {
    expect((await unpack(await packed([["a", "0,".repeat(5e6)]])))[0][1].length).toBe(1e7);
  });

  test("is refused if it has a link or a name twice", async () => {
    const link = { mode: 0o120777, type: "symlink", linkname: "b" };
    expect(await refusal(unpack(await packed([["a", "", link]])))).toContain('"a" in it is a link');
    expect(
      await refusal(
        unpack(
          await packed([
            ["a", "1"],
            ["./a", "2"],
          ]),
        ),
      ),
    ).toContain('"a" is in it twice.');
  });

  test("is refused wherever it is cut short", async () => {
    const archive = await packed([
      ["a", randomBytes(900)],
      ["skipped", randomBytes(900)],
    ]);
    for (let length = 512; length < Math.min(archive.length, 3500); length += 128) {
      expect(await refusal(unpack(archive.subarray(0, length)))).toContain("damaged or cut short");
    }
  });
});

test("a lone gzip has one member", async () => {
  expect(await unpack(gzipSync("q\nx\n"), "data.csv.gz")).toEqual([["data.csv", "q\nx\n"]]);
});

test("a name that leads outside is refused", async () => {
  expect(await refusal(unpack(await tar([["../a", "x"]])))).toContain("leads outside the archive");
});

test.each([
  ["is encrypted", 8, 0x801],
  ["is not compressed with Deflate", 10, 12],
  ["damaged or cut short", 16, 0],
  ["expands to over 1.0 GB", 26, 0xf000],
])("a zip is refused with: %s", async (message, offset, value) => {
  const archive = await zip([["a", "SECRET"]]);
  archive.writeUInt16LE(value, archive.indexOf("PK\x01\x02") + offset);
  expect(await refusal(unpack(archive))).toContain(message);
});

test("a large archive may expand as text does", () => {
  expect(() => checkExpansion(1e9, 2e10)).not.toThrow();
});

test("plain files and documents are not archives", async () => {
  for (const content of [
    "",
    "PK,q\n1,2",
    await zip([["xl/workbook.xml", ""]]),
    await zip([["word/document.xml", ""]]),
  ]) {
    expect(await isArchive(stored(content))).toBe(false);
  }
});
