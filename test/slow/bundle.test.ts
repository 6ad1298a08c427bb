import { renameSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { verify } from "../../jobs/results/verify.ts";
import { bundled } from "../support/bundled.ts";
import { folder, sha256 } from "../support/folder.ts";
import { blobPath, failures, forgeManifest, repairChecksums } from "../support/forgery.ts";
import { jobIn } from "../support/jobs.ts";
import { study } from "../support/study.ts";

test("someone with no store can verify a folder or a zip, and no file is left behind", async () => {
  const project = await bundled();
  expect(project.bundle.id).toBe(`sha256:${sha256(project.read("bag/manifest-sha256.txt"))}`);
  expect((await project.json("bundle", "-o", "out/paper.zip")).id).toBe(project.bundle.id);
  await project.server.stop();
  const stranger = folder({ "tmp/keep": "" });
  for (const path of [project.bag, project.path("out/paper.zip")]) {
    const { code, stdout } = await stranger.titer(["verify", path, "--json"], { TMPDIR: stranger.path("tmp") });
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, status: "verified", bundle: project.bundle.id });
  }
  expect(stranger.filesUnder(".")).toEqual(["tmp/keep"]);
});

test("the same results give the same bytes, in another folder, store and time zone", async () => {
  const zips = [];
  for (const TZ of ["Pacific/Auckland", "America/Denver"]) {
    const project = await study({ benchmark: { access: "public" }, model: { revision: "r1" } });
    project.write("titer.yaml", `${project.read("titer.yaml")}citation: { date: 2026-03-01 }\n`);
    await project.run({ numThreads: zips.length + 1 });
    await project.titer(["bundle", "-o", "b.zip"], { TZ });
    zips.push(sha256(project.bytes("b.zip")));
  }
  expect(zips[0]).toBe(zips[1]);
});

test("it takes each run's last result and the log's date, and invents no author or licence", async () => {
  const project = await bundled({ benchmark: { name: "=cmd|x" } });
  expect(project.bundle.warnings).toEqual([
    expect.stringContaining("authors and licence as not stated"),
    expect.stringContaining("the right to redistribute it is not known"),
  ]);
  project.edit("prompt.txt", "briefly", "fast");
  expect((await project.json("bundle", "-o", "stale")).warnings[0]).toContain(
    "before the last change to its prompt template",
  );
  const last = await project.run();
  project.write(
    "results/default/log.jsonl",
    project.read("results/default/log.jsonl").replace(/\d{4}-\d\d-\d\dT/g, "2025-02-03T"),
  );
  expect((await project.json("bundle", "-o", "new")).results).toEqual([
    { name: last.name, manifest: last.manifest, text: true },
  ]);
  expect(project.read("new/data/CITATION.cff")).toMatch(/name: "Not stated"\ndate-released: "2025-02-03"/);
  const [row] = parse(project.read("new/data/tables/results.csv"), { columns: true });
  expect(row).toMatchObject({
    benchmark: "'=cmd|x",
    metric: "exact_match",
    mean: "0.5",
    n: "6",
    manifest: last.manifest,
  });
  const values = parse(project.read(`new/data/values/${last.manifest.slice(7, 19)}.csv`), { columns: true });
  expect(values.map((each) => [each.exact_match, each.jury_score].join())).toEqual([
    "1,4",
    "0,4",
    "1,4",
    "0,4",
    "1,4",
    "0,4",
  ]);
});

test("nothing is written over a file, for an unknown suite, or from a damaged store", async () => {
  const project = await bundled();
  const before = project.filesUnder(".").filter((path) => !path.startsWith(".titer"));
  for (const flags of [
    ["-o", "bag"],
    ["-o", "data.csv"],
    ["-o", "."],
    ["-o", "b", "--suite", "defualt"],
  ])
    expect((await project.json("bundle", ...flags)).code).toBe(2);
  project.edit(blobPath(project.manifest(project.result).data[0].digest), "case 1", "case 9");
  expect(await project.json("bundle", "-o", "b.zip")).toMatchObject({
    code: 1,
    error: { message: expect.stringContaining("nothing was written") },
  });
  expect(project.filesUnder(".").filter((path) => !path.startsWith(".titer"))).toEqual(before);
});

test("any file that is changed or lost fails", async () => {
  const project = await bundled({ benchmark: { metrics: [{ name: "exact_match" }] } });
  for (const [index, path] of project.filesUnder("bag").entries()) {
    const bytes = project.bytes(path);
    if (index % 2 === 0) project.write(path, Buffer.concat([bytes, Buffer.from("x")]));
    else project.remove(path);
    expect([path, (await jobIn(project, (found) => verify(found, "bag", false))).status]).toEqual([path, "failed"]);
    project.write(path, bytes);
  }
});

describe("with the checksums repaired", () => {
  const only = (project, kind) => project.filesUnder(`bag/data/${kind}`)[0];
  test.each([
    ["a table", (project) => project.edit("bag/data/tables/results.tex", "0.500", "0.900"), /results.tex/],
    ["a value", (project) => project.edit(only(project, "values"), "id1,1,0", "id1,1,1"), /data\/values/],
    [
      "a reply",
      (project) => project.edit(only(project, "outputs/replies"), '"yes"', '"no!"'),
      /not what a manifest cites/,
    ],
    ["an added table", (project) => project.write("bag/data/tables/best.csv", "1"), /best.csv/],
    [
      "a score, in the manifest and every table",
      (project) => {
        const old = project.result.manifest.slice(7);
        const hex = forgeManifest(project, only(project, "manifests"), (manifest) =>
          Object.assign(manifest.scores.exact_match, { mean: 0.9 }),
        );
        project.remove(`bag/data/manifests/${old}.json`);
        renameSync(project.path(only(project, "values")), project.path(`bag/data/values/${hex.slice(0, 12)}.csv`));
        for (const path of [...project.filesUnder("bag/data/tables"), "bag/data/bundle.json"])
          project.write(
            path,
            project
              .read(path)
              .replaceAll(old, hex)
              .replaceAll(old.slice(0, 12), hex.slice(0, 12))
              .replace("0.5", "0.9"),
          );
      },
      /exact_match: the manifest says 0.9/,
    ],
  ])("%s still fails, and is not imported", async (_, edit, complaint) => {
    const project = await bundled();
    edit(project);
    repairChecksums(project, "bag");
    const stranger = folder();
    const verification = await stranger.json("verify", project.bag);
    expect([verification.code, failures(verification)]).toEqual([1, expect.stringMatching(complaint)]);
    expect([(await stranger.json("import", project.bag)).code, stranger.filesUnder(".")]).toEqual([1, []]);
  });

  test("an edited README fails, and changes the id", async () => {
    const project = await bundled();
    project.edit("bag/data/README.md", "Check it with", "Trust it with");
    repairChecksums(project, "bag");
    const verification = await project.json("verify", "bag");
    expect(verification).toMatchObject({ code: 1, failed: [expect.stringContaining("data/README.md")] });
    expect(verification.bundle).not.toBe(project.bundle.id);
  });
});
