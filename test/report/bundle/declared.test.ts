import { expect, test } from "vitest";
import { declared, jsonl, png } from "../../support/declared.ts";
import { folder } from "../../support/folder.ts";
import { failures, forgeManifest } from "../../support/forgery.ts";
import { loopback } from "../../support/loopback.ts";

const LABELS = { task: "classification", labels: ["yes", "no"], input: "q", answer: "a" };
const rows = (name: string) =>
  jsonl([
    { q: `${name} 1`, a: "yes" },
    { q: `${name} 2`, a: "no" },
  ]);

const importedInto = async (project) => {
  const { runs } = await project.report();
  expect((await project.json("bundle", "-o", "bag")).code).toBe(0);
  const stranger = folder();
  expect((await stranger.json("import", project.path("bag"))).code).toBe(0);
  return { runs, again: (await stranger.json("run", "--offline")).runs };
};

test("runs with arguments, examples and a download import whole, and give the same ids with no network", async () => {
  const host = await loopback(() => ({ body: rows("train") }));
  const source = [
    { url: `${host.url}/train.jsonl`, split: "train" },
    { path: `data/$\{site}.jsonl`, split: "test" },
  ];
  const keys = {
    ...LABELS,
    access: "public",
    source,
    arguments: { site: { values: ["east", "west"] } },
    few_shot: { count: 2 },
  };
  const { runs, again } = await importedInto(
    await declared(keys, { "data/east.jsonl": rows("east"), "data/west.jsonl": rows("west") }),
  );
  expect(again.map(({ manifest }) => manifest)).toEqual(runs.map(({ manifest }) => manifest));
  expect([runs.length, host.seen.length]).toEqual([2, 1]);
});

test("a folder of data and a folder of images import as archives, and need no call", async () => {
  const keys = { ...LABELS, access: "public", source: { path: "data/*.jsonl" }, media: "image", media_source: "scans" };
  const files = { "data/a.jsonl": jsonl([{ q: "q", a: "yes", image: "x y.png" }]), "scans/x y.png": png("x") };
  const { runs, again } = await importedInto(await declared(keys, files));
  expect(again).toMatchObject([{ scores: runs[0].scores, calls: { made: 0, reused: 1 } }]);
});

test("nothing of a private benchmark's groups, examples, images or notes is in its bundle, or left after a purge", async () => {
  const keys = {
    ...LABELS,
    access: "private",
    description: "CANARY",
    notes: "CANARY",
    license: "In house",
    group_by: "ward",
    split_field: "part",
  };
  const data = jsonl(
    ["train", "test"].map((part) => ({ q: `CANARY ${part}`, a: "yes", ward: "CANARY", part, image: "CANARY.png" })),
  );
  const project = await declared(
    { ...keys, few_shot: { count: 1 } },
    { "data.json": `{"CANARY": [${data.trim().replace("\n", ",")}]}`, "scans/CANARY.png": png("CANARY") },
  );
  project.setModels({ allow_private: true });
  const { manifest } = await project.run();
  project.setBenchmark({ few_shot: undefined, media: "image", media_source: "scans" });
  await project.run({ entries: ["cases:model=local/other"] });
  const holding = (path: string) =>
    project
      .filesUnder(path)
      .filter(
        (file) =>
          project.bytes(file).includes("CANARY") || project.bytes(file).includes(png("CANARY").toString("base64")),
      );

  expect((await project.titer(["explain", manifest])).stdout).toMatch(
    /Description +CANARY\n[\s\S]*Licence +In house\n[\s\S]*risk unknown/,
  );
  await project.json("bundle", "-o", "bag");
  expect([...holding("bag"), ...holding("results")]).toEqual([]);
  expect(await folder().json("verify", project.path("bag"))).toMatchObject({ code: 0, status: "partial" });
  expect(holding(".titer").length).toBeGreaterThan(4);
  await project.json("store", "purge", "cases", "--yes");
  expect(holding(".titer")).toEqual([]);
});

test("a file whose name is read keeps it through an import", async () => {
  const keys = { task: "short_answer", access: "public", format: "text", prompt: "{file} {text}", answer: "text" };
  const { again } = await importedInto(await declared(keys, { "my notes/solo.txt": "Note." }));
  expect(again).toMatchObject([{ status: "complete", calls: { made: 0 } }]);
});

test("a bundle warns of an edit within a folder, and refuses a URL with a secret", async () => {
  const host = await loopback(() => ({ body: rows("q") }));
  const project = await declared({ ...LABELS, access: "public", source: { path: "d" } }, { "d/1.jsonl": rows("q") });
  const warnings = async (output: string) => (await project.json("bundle", "-o", output)).warnings.join();
  await project.run();
  expect(await warnings("fresh")).not.toContain("last change");
  project.write("d/1.jsonl", rows("edited"));
  expect(await warnings("stale")).toContain("before the last change to its data");
  project.setBenchmark({ source: { url: `${host.url}/d.jsonl?X-Amz-Signature=abc` } });
  await project.run();
  expect(await project.json("bundle", "-o", "signed")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("a signature") },
  });
});

test("a forged F1, confusion matrix or piece of metadata fails", async () => {
  const project = await declared({ ...LABELS, contamination_risk: "high" }, { "data.jsonl": rows("q") });
  const path = `results/default/${(await project.run()).manifest.slice(7)}.json`;
  for (const [edit, complaint] of [
    [({ scores }) => Object.assign(scores.macro_f1, { mean: 0.9 }), "macro_f1: the manifest says 0.9"],
    [({ confusion }) => confusion.counts[1].splice(0, 2, 0, 1), "confusion matrix doesn't fit"],
    [({ about }) => Object.assign(about, { contamination_risk: "low" }), 'the field "about"'],
    [(manifest) => delete manifest.answers, 'the field "answers"'],
  ] as const)
    expect(failures(await project.json("verify", forgeManifest(project, path, edit)))).toContain(complaint);
});
