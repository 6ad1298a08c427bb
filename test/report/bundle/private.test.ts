import { expect, test } from "vitest";
import { bundled } from "../../support/bundled.ts";
import { type Folder, folder, sha256 } from "../../support/folder.ts";
import { blobPath, failures, forgeManifest, forgeOutput, repairChecksums } from "../../support/forgery.ts";
import { agreeable } from "../../support/stand-in.ts";
import { csv } from "../../support/study.ts";

const MARKER = "ZEBRA-7741";
const ROWS = [
  [`note ${MARKER}`, "question", "correct_answer"],
  ...[0, 1, 2, 3].map((index) => ["", `${MARKER} case ${index}`, `${MARKER} ${index % 2}`]),
];

/** The model and its judges all echo the marker. */
const patients = (access: string | undefined, flags: string[] = []) =>
  bundled(
    {
      benchmark: { access, description: MARKER },
      model: { allow_private: true },
      files: { "data.csv": csv(ROWS), "prompt.txt": `As for ${MARKER}: {question}` },
      behaviour: ({ model, prompt }) => {
        const entry = { score: 3, explanation: prompt };
        return model === "m" ? `${MARKER} 0` : JSON.stringify({ accuracy: entry, clarity: entry });
      },
    },
    flags,
  );

const marked = (dir: Folder, under: string) =>
  dir.filesUnder(under).filter((path) => path.includes(MARKER) || dir.bytes(path).includes(MARKER));

test.each(["private", "gated", undefined])(
  "with access %s, the marker is in no byte of the bundle, the results or the output",
  async (access) => {
    const project = await patients(access);
    const { manifest } = project.result;
    for (const args of [
      ["run"],
      ["status"],
      ["log"],
      ["explain", manifest],
      ["cite", manifest],
      ["verify", manifest],
      ["store", "stats"],
      ["bundle", "-o", "out/b.zip"],
    ]) {
      const { code, stdout, stderr } = await project.titer(args);
      // `explain` reads the description from the store, for the user who has one.
      const output = (stdout + stderr).replace(/^Description .*/m, "");
      expect([args, code, output.includes(MARKER)]).toEqual([args, 0, false]);
    }
    expect(marked(project, ".").filter((path) => !path.startsWith(".titer/"))).toEqual([
      "bench.yaml",
      "data.csv",
      "prompt.txt",
    ]);

    const everything = project.filesUnder("bag").map(project.read).join();
    const replies = project.read(
      blobPath(project.manifest(project.result).nodes.find(({ stage }) => stage === "request").output.digest),
    );
    for (const guessable of [sha256(`${MARKER} 0`), ...replies.match(/[0-9a-f]{64}/g)])
      expect(everything).not.toContain(guessable);
    expect(project.read(project.filesUnder("bag/data/values")[0])).toContain("id0,1,1,");

    const alone = await folder().json("verify", project.bag);
    expect(alone).toMatchObject({ code: 0, status: "partial" });
    expect(alone.results[0].proved).toContain("The scores follow from the values of 4 instances.");
    expect(await project.json("verify", "bag")).toMatchObject({ code: 0, status: "verified" });
  },
);

test("an edited score fails without the text too", async () => {
  const project = await patients("private");
  const [path] = project.filesUnder("bag/data/manifests");
  const hex = forgeManifest(project, path, (manifest) => Object.assign(manifest.scores.jury_score, { mean: 5 }));
  project.edit("bag/data/bundle.json", project.result.manifest.slice(7), hex);
  project.remove(path);
  repairChecksums(project, "bag");
  expect(failures(await folder().json("verify", project.bag))).toContain("jury_score: the manifest says 5");
});

test("--include-text warns, and an import keeps that text out of git and from models that may not see it", async () => {
  const project = await patients("private", ["--include-text"]);
  expect(project.bundle.warnings[0]).toContain(
    "cases is private, and its rows, replies and verdicts are in the bundle",
  );
  const colleague = folder();
  await colleague.json("import", project.bag);
  expect([colleague.read("benchmarks/cases/.gitignore"), marked(colleague, "results")]).toEqual(["*\n", []]);
  expect((await colleague.json("run")).error.message).toContain("may not see private text");
});

test("text is withheld as soon as the file says private, before any rerun", async () => {
  const project = await patients("public");
  expect(marked(project, "bag")).not.toEqual([]);
  project.setBenchmark({ access: "private" });
  await project.json("bundle", "-o", "later");
  expect(marked(project, "later")).toEqual([]);
});

test("text stays withheld if the benchmark file has moved, has a mistyped access, or was imported", async () => {
  const project = await patients("public");
  const colleague = folder();
  await colleague.json("import", project.bag);
  colleague.edit("benchmarks/cases/bench.yaml", "access: public", "access: private");
  await colleague.json("bundle", "-o", "later");
  project.setBenchmark({ access: "Private" });
  await project.json("bundle", "-o", "later/mistyped");
  project.write("moved.yaml", project.read("bench.yaml").replace("Private", "private"));
  project.remove("bench.yaml");
  project.edit("titer.yaml", "bench.yaml", "moved.yaml");
  expect((await project.json("bundle", "-o", "later/moved")).code).toBe(0);
  expect([marked(colleague, "later"), marked(project, "later")]).toEqual([[], []]);
});

test("a bundle without text is partial beside a store with other replies, which are reported, and it imports", async () => {
  const options = { benchmark: { access: "private" }, model: { allow_private: true, revision: "r1" } };
  const holder = await bundled(options);
  const other = await bundled({ ...options, behaviour: (call) => (call.model === "m" ? "maybe" : agreeable(call)) });
  expect(await folder().json("verify", other.bag)).toMatchObject({ code: 0, status: "partial" });
  const verification = await holder.json("verify", other.bag);
  expect(verification).toMatchObject({ code: 0, status: "partial" });
  expect(verification.results[0].notes.join()).toMatch(/exact_match: the manifest says 0 .*own replies give 0.5/);
  expect((await holder.json("import", other.bag)).code).toBe(0);
  expect(await holder.json("verify", other.result.manifest)).toMatchObject({ code: 0, status: "partial" });
});

test("values that don't follow from the cited replies fail beside the holder's ledger", async () => {
  const project = await patients("private");
  const swap = (text) => text.replace(/:([01])/g, (_, value) => `:${1 - value}`);
  const hex = forgeManifest(project, `results/default/${project.result.manifest.slice(7)}.json`, (manifest) => {
    project.remove(blobPath(manifest.nodes.find(({ stage }) => stage === "request").output.digest));
    forgeOutput(project, manifest, "metric match", swap);
    manifest.nodes.find(({ stage }) => stage === "annotate").output.digest = `sha256:${"0".repeat(64)}`;
  });
  expect(failures(await project.json("verify", hex))).toContain('differently: the step "metric match"');
});

test("purge finds text that only status stored, and names a benchmark that holds its replies", async () => {
  const project = await patients("private");
  project.setBenchmark({ name: "longer" });
  project.write("data.csv", `${project.read("data.csv")},one more,no\n`);
  await project.run();
  expect((await project.json("store", "purge", "longer", "--yes")).left).toEqual([
    expect.stringContaining("stays for cases"),
  ]);
  project.remove(".titer");
  project.remove("results");
  await project.status();
  expect([(await project.json("store", "purge", "longer", "--yes")).code, marked(project, ".titer")]).toEqual([0, []]);
});

test("purge needs a confirmation, then leaves the marker nowhere in the store and other replies where they were", async () => {
  const project = await patients("private");
  project.write(
    "other.yaml",
    "{ name: other, prompt_file: other.txt, dataset_file: other.csv, metrics: [{ name: exact_match }] }",
  );
  project.write("other.txt", "{question}");
  project.write("other.csv", "question,correct_answer\nWell?,yes\n");
  project.server.behaviour = () => "yes";
  const other = { entries: ["other.yaml:model=local/m"] };
  const { manifest } = await project.run(other);
  // Text that no manifest cites: a dry run's outputs, and what a killed run left.
  project.edit("data.csv", "case 0", "case 9");
  await project.status();
  project.write(`.titer/writers/${Date.now()}-dead/half-written`, MARKER);

  expect(await project.json("store", "purge", "cases")).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining("12 paid replies") },
  });
  expect((await project.json("store", "purge", "casse", "--yes")).error.message).toContain('Did you mean "cases"?');
  expect(await project.json("store", "purge", "cases", "--yes")).toMatchObject({ code: 0, replies: 12, left: [] });
  expect(marked(project, ".titer")).toEqual([]);

  expect((await project.json("store", "fsck")).ok).toBe(true);
  expect((await project.json("verify", project.result.manifest)).status).toBe("partial");
  expect((await project.json("verify", manifest)).status).toBe("verified");
  expect((await project.run(other)).calls.made).toBe(0);
});

test("purge keeps a reply that another benchmark uses, and says that text is left", async () => {
  const project = await patients("private");
  project.setBenchmark({ name: "renamed" });
  expect((await project.run()).calls.made).toBe(0);
  expect(await project.json("store", "purge", "cases", "--yes")).toMatchObject({
    code: 1,
    left: [expect.stringContaining("stays for renamed")],
  });
  project.remove(".titer/index.sqlite");
  expect((await project.run()).calls.made).toBe(0);
  expect((await project.json("store", "purge", "renamed", "--yes")).code).toBe(0);
  expect(marked(project, ".titer")).toEqual([]);
});
