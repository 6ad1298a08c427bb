import { readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { Blobs } from "../../../cache/blobs.ts";
import { pack } from "../../../cache/pack.ts";
import { namesToPack } from "../../../stages/download/local-files.ts";
import { folder } from "../../support/folder.ts";
import { digest, sourced, sourceOf, untar } from "../../support/sources.ts";

const under = (project, name, glob) => ({ kind: "files", folder: { path: project.path(name), shown: name }, glob });

test("a pack's bytes never change, since lock files hold their digests", async () => {
  const files = {
    "b.txt": "b",
    "Z.txt": "",
    "é/頭痛 😷.txt": "x".repeat(512),
    [`${"long/".repeat(30)}a.txt`]: "y".repeat(513),
    ["n".repeat(100)]: "fits",
    // Its extended record is on the edge between two and three digits of length.
    [`é${"n".repeat(89)}`]: "edge",
  };
  const project = sourced();
  const packed = (entries) =>
    project.command(() =>
      Effect.flatMap(Blobs, ({ putBytes }) =>
        Effect.forEach(entries, ([name, text]) => Effect.map(putBytes(Buffer.from(text)), (blob) => ({ name, blob }))),
      ).pipe(Effect.flatMap(pack)),
    );
  const blob = await packed(Object.entries(files));
  const read = await untar(readFileSync(project.pathOf(blob)));
  expect([read, Object.keys(read)]).toEqual([files, Object.keys(files).sort()]);
  expect(await packed(Object.entries(files).reverse())).toEqual(blob);
  expect(blob.digest).toBe("sha256:a64a8904352ea7f39d919dd75db1cf69b81f0a233da5c8c123d4d94f2a7f9a7b");
});

test("a folder leaves out clutter, the store and linked folders, and follows links to files", async () => {
  const clutter = { ".env": "key", "d/.git/x": "", "d/~$a.xlsx": "", "d/Thumbs.db": "", "__MACOSX/a": "" };
  const project = sourced({}, { "d/a.txt": "a", "d/in/b.txt": "b", ...clutter });
  symlinkSync(project.path("d/a.txt"), project.path("c.txt"));
  symlinkSync(project.path("d"), project.path("loop"));
  expect(await project.files(under(project, ".", "**"))).toEqual({ "c.txt": "a", "d/a.txt": "a", "d/in/b.txt": "b" });
  expect(await project.files(under(project, "d", "./*.txt"))).toEqual({ "a.txt": "a" });
  expect(await project.failure(under(project, ".titer", "**"))).toContain("no file in .titer matches");
  expect(await project.failure(under(project, "d", "*.csv"))).toContain(
    'benchmark.yaml:3: no file in d matches "*.csv".',
  );
  symlinkSync(project.path("gone"), project.path("d/broken.txt"));
  expect(await project.failure(under(project, "d", "*.txt"))).toContain("d/broken.txt: it can't be read");
});

test("an unchanged folder is not packed again, and an edited one is", async () => {
  const project = sourced({}, { "d/a.txt": "a" });
  const { blob } = await project.obtain(under(project, "d", "*"));
  const { ino } = statSync(project.pathOf(blob));
  expect(await project.obtain(under(project, "d", "*"))).toEqual({ blob });
  expect(statSync(project.pathOf(blob)).ino).toBe(ino);
  project.write("d/b.txt", "b");
  expect(await project.files(under(project, "d", "*"))).toEqual({ "a.txt": "a", "b.txt": "b" });
});

test("a command sees one version of a folder, until its blob vanishes", async () => {
  const project = sourced({}, { "d/a.txt": "a" });
  const [first, second, third] = await project.command(({ obtain }) =>
    Effect.gen(function* () {
      const again = obtain(sourceOf(under(project, "d", "*")));
      const before = yield* again;
      project.write("d/b.txt", "b");
      const during = yield* again;
      rmSync(project.pathOf(before.blob));
      return [before, during, yield* again];
    }),
  );
  expect(second).toEqual(first);
  expect(await untar(readFileSync(project.pathOf(third.blob)))).toEqual({ "a.txt": "a", "b.txt": "b" });
});

test("a local file must have its declared digest, and is never pinned", async () => {
  const project = sourced({}, { "a.csv": "a" });
  const file = { kind: "file", file: { path: project.path("a.csv"), shown: "a.csv" } };
  expect(await project.text(file, { declared: digest("a") })).toBe("a");
  expect(await project.failure(file, { declared: digest("b") })).toContain(
    `${digest("a")}, not the declared ${digest("b")}`,
  );
  expect(project.filesUnder(".")).not.toContain("titer.lock");
});

test("a project's results and leaderboards are never taken for data", () => {
  const name = `${"a".repeat(64)}.json`;
  const dir = folder({
    "rows.json": "[]",
    [`results/paper/${name}`]: "{}",
    [`results/paper/leaderboards/${name}`]: "{}",
  });
  expect(namesToPack(dir.root, "**/*.json", dir.path(".titer"))).toEqual(["rows.json"]);
});
