import { symlinkSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { ZipFile } from "yazl";
import { userFile } from "../../../base/user-file.ts";
import { type ArchiveEntry, folderEntries, zipEntries } from "../../../report/bundle/read.ts";
import { bundled } from "../../support/bundled.ts";
import { folder } from "../../support/folder.ts";
import { failures } from "../../support/forgery.ts";

const zipOf = (entries: [string, string | Buffer, object?][]) => {
  const zip = new ZipFile();
  for (const [path, content, options] of entries) zip.addBuffer(Buffer.from(content), path, options);
  zip.end();
  return buffer(zip.outputStream);
};

/** yazl won't write a bad name, so a harmless one of the same length is replaced afterwards. */
const named = async (name: string) => {
  const stand = "Q".repeat(name.length);
  return Buffer.from(
    (
      await zipOf([
        ["bagit.txt", ""],
        [stand, "x"],
      ])
    )
      .toString("latin1")
      .replaceAll(stand, name),
    "latin1",
  );
};

const understated = (zip: Buffer) => {
  zip.writeUInt32LE(10, zip.lastIndexOf("PK\x01\x02") + 24);
  return zip;
};

const zeros = () =>
  zipOf([
    ["bagit.txt", ""],
    ["data/zeros", Buffer.alloc(70_000_000)],
  ]);

test.each([
  ["a path that climbs out", () => named("../escaped.txt"), /invalid relative path/],
  ["one that climbs out with backslashes", () => named("..\\escaped.txt"), /invalid relative path/],
  ["an absolute path", () => named("C:/escaped.txt"), /absolute path/],
  ["a name given twice", () => named("bagit.txt"), /twice/],
  [
    "a link",
    () =>
      zipOf([
        ["bagit.txt", ""],
        ["data/link", "../../..", { mode: 0o120777 }],
      ]),
    /is a link/,
  ],
  ["a bomb", zeros, /expands past the limit of 64.0 MB/],
  ["a bomb that lies about its size", async () => understated(await zeros()), /too many bytes/],
  ["a cut-off end", async () => (await named("whole.txt")).subarray(0, 100), /damaged/],
])("a zip with %s is refused, and nothing is written", async (_, make, complaint) => {
  const dir = folder({ "inner/b.zip": await make() });
  const verification = await dir.json("verify", "inner/b.zip");
  expect([verification.code, failures(verification)]).toEqual([1, expect.stringMatching(complaint)]);
  expect([(await dir.json("import", "inner/b.zip")).code, dir.filesUnder(".")]).toEqual([1, ["inner/b.zip"]]);
});

test("an error in opening an entry reaches its reader, however late that starts reading", async () => {
  const dir = folder({ "b.zip": understated(await zipOf([["a", Buffer.alloc(1000)]])), "bag/gone": "" });
  const file = (name: string) => userFile(dir.path(name), dir.root);
  const readLate = async (entries: ArchiveEntry[]) => {
    dir.remove("bag/gone");
    const contents = entries.map(({ content }) => content());
    await setTimeout(100);
    await expect(buffer(contents[0])).rejects.toThrow(/too many bytes|ENOENT/);
  };
  for (const entries of [folderEntries(file("bag")), zipEntries(file("b.zip"))])
    await Effect.runPromise(Effect.scoped(Effect.tap(entries, readLate)));
});

test("a folder with a link is refused, even one to the right bytes", async () => {
  const project = await bundled();
  const data = project.filesUnder("bag/data/sources").find((path) => path.endsWith("data.csv"));
  project.remove(data);
  symlinkSync(project.path("data.csv"), project.path(data));
  expect(failures(await project.json("verify", "bag"))).toContain("is a link");
});

test("a bundle that was unpacked and zipped again on a Mac still verifies", async () => {
  const project = await bundled();
  const files = project.filesUnder("bag").map((path) => [path, project.bytes(path)]);
  project.write("again.zip", await zipOf([...files, ["__MACOSX/bag/._bagit.txt", "x"], ["bag/data/.DS_Store", "x"]]));
  expect(await project.json("verify", "again.zip")).toMatchObject({
    code: 0,
    status: "verified",
    bundle: project.bundle.id,
  });
});

test("what is not a bundle is bad input", async () => {
  const dir = folder({ "notes/a.txt": "a", "other.zip": await zipOf([["a.txt", "a"]]) });
  for (const path of ["notes", "notes/a.txt", "other.zip", "gone.zip"])
    expect(await dir.json("verify", path)).toMatchObject({ code: 2, error: { file: path } });
});
