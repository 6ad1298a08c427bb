import { expect, test } from "vitest";
import { breakdownText, compareText } from "../../../cli/commands/compare.ts";
import { bundle } from "../../../jobs/export/bundle.ts";
import { importFrom } from "../../../jobs/import/import.ts";
import { breakdown, compare } from "../../../jobs/results/compare.ts";
import { verify } from "../../../jobs/results/verify.ts";
import { declared } from "../../support/declared.ts";
import { folder } from "../../support/folder.ts";
import { blobPath, forgeManifest, forgeOutput } from "../../support/forgery.ts";
import { jobIn } from "../../support/jobs.ts";
import { verdict } from "../../support/stand-in.ts";
import { cases, csv, jury, study } from "../../support/study.ts";

const numberIn = (prompt: string) => Number(/case (\d+)/.exec(prompt)[1]);
const answer = (index: number, isRight: boolean) => ((index % 2 === 0) === isRight ? "yes" : "no");

/** local/m is right on the first `m` cases, and local/other on the first `other`. */
const rightUpTo =
  (m: number, other: number) =>
  ({ model, prompt }) =>
    model.startsWith("judge") ? verdict(4) : answer(numberIn(prompt), numberIn(prompt) < (model === "m" ? m : other));

const OTHER = { entries: ["bench.yaml:model=local/other"] };

const compared = (dir, first, second, metric?: string) =>
  jobIn(dir, (project) => compare(project, first.manifest, second.manifest, metric));

test("51 against 50 of 100 has a paired interval, and is not distinguishable", async () => {
  const s = await study({ rows: 100, behaviour: rightUpTo(51, 50) });
  const [first, second] = [await s.run(), await s.run(OTHER)];
  const found = await s.json("compare", first.manifest.slice(7, 15), second.manifest);
  expect(found).toMatchObject({ code: 0, test: "mcnemar", n: 100, difference: 0.01, p_value: 1, caveats: [] });
  expect(compareText(found)).toContain(
    "+0.010 (95% interval -0.030 to +0.054), p = 1.000\nThe two are not distinguishable",
  );
  expect(found.distinguishable).toBe(false);

  const smoke = await compared(s, first, await s.run({ ...OTHER, maxEvalInstances: 10 }), "quasi_exact_match");
  expect(smoke).toMatchObject({ n: 10, metric: "quasi_exact_match" });
  expect(smoke.caveats.join()).toMatch(/differ in: sample.*Left out of the first: 90 instances/);
  await expect(compared(s, first, second, "exact_mach")).rejects.toThrow('Did you mean "exact_match"?');
});

test("instances are paired by content where rows have moved, and never without the text", async () => {
  const s = await study({ rows: 20, behaviour: rightUpTo(12, 12) });
  const first = await s.run();
  const [header, ...rows] = cases(22);
  rows[3][1] = "perhaps";
  s.write("data.csv", csv([[...header, "site"], ...rows.reverse().map((row) => [...row, "north"])]));
  s.write("prompt.txt", "In a word: {question}");
  const second = await s.run(OTHER);
  const found = await compared(s, first, second);
  expect(found).toMatchObject({ n: 19, difference: 0, first: { higher: 0 }, second: { higher: 0 } });
  expect(found.caveats.join()).toMatch(
    /data, prompt template.*by their content.*first: 1 instance.*second: 3 instances/,
  );

  s.write("data.csv", csv([header, ["Is case 99 urgent?", "no"]]));
  await expect(compared(s, first, await s.run())).rejects.toThrow("share no instance");

  s.remove(blobPath(s.manifest(first).nodes.find(({ node }) => node === "rows").output.digest));
  await expect(compared(s, first, second)).rejects.toThrow("lacks the text that would show which they share");
});

test("an inserted row shifts HELM's ids, and the other rows are still paired", async () => {
  const s = await study({ behaviour: rightUpTo(3, 3) });
  const [header, ...rows] = cases(7);
  const write = (some) =>
    s.write("data.csv", csv([[...header, "helm_id"], ...some.map((row, at) => [...row, `id${at}`])]));
  write(rows.slice(1));
  const first = await s.run();
  write(rows);
  s.write("prompt.txt", "In a word: {question}");
  const second = await s.run();
  expect(await compared(s, first, second)).toMatchObject({ n: 6, difference: 0 });
  expect((await s.titer(["diff", first.manifest, second.manifest])).stdout).toContain("1 added, 0 removed, 0 changed");
});

test("a jury's scores are compared only on one scale, and other judges are noted", async () => {
  const s = await study({ behaviour: rightUpTo(6, 0), benchmark: { metrics: [jury(["a"]), { name: "exact_match" }] } });
  const first = await s.run();
  s.setBenchmark({ metrics: [jury(["b"]), { name: "exact_match" }] });
  const second = await s.run(OTHER);
  expect(await compared(s, first, second)).toMatchObject({
    test: "permutation",
    caveats: [expect.stringContaining("judges")],
  });
  const strict = await compared(s, first, second, "exact_match");
  expect(strict).toMatchObject({ p_value: expect.closeTo(1 / 32, 12), distinguishable: true });
  expect(compareText(strict)).toContain("the first has the higher exact_match");
  expect(compareText(strict)).not.toContain("judges");
  s.setBenchmark({ metrics: [jury(["a"], { scale: [1, 10] })] });
  await expect(compared(s, first, await s.run())).rejects.toThrow("1 to 5 in one result, and from 1 to 10");
});

/** Five rows for each of eight patients. */
const VISITS = csv([
  ["question", "correct_answer", "Patient", "ward"],
  ...cases(40)
    .slice(1)
    .map((row, index) => [...row, `MRN-${Math.floor(index / 5)}`, index < 20 ? "east" : "west"]),
]);
const TASK = { name: "visits", task: "classification", labels: ["yes", "no"], input: "question" };
const width = ({ ci95 }) => ci95[1] - ci95[0];

test("clusters widen the intervals with no new call, also in compare and in a bundle without text", async () => {
  const s = await declared(TASK, { "data.csv": VISITS }, rightUpTo(30, 15));
  const plain = await s.run();
  expect(await compared(s, plain, await s.run(OTHER))).toMatchObject({ test: "mcnemar", distinguishable: true });
  expect(await compared(s, plain, plain, "macro_f1")).toMatchObject({ test: "bootstrap", difference: 0, p_value: 1 });

  s.setBenchmark({ cluster_by: "patient" });
  const [first, second] = [await s.run(), await s.run(OTHER)];
  expect(first.calls.made).toBe(0);
  for (const metric of ["accuracy", "macro_f1"]) {
    expect(first.scores[metric].mean).toBe(plain.scores[metric].mean);
    expect(width(first.scores[metric])).toBeGreaterThan(1.8 * width(plain.scores[metric]));
  }
  expect(s.manifest(first).scores.accuracy).toMatchObject({ n: 40, clusters: 8, interval: "clustered-wilson" });
  expect(first.scores.accuracy.clusters).toBe(8);
  expect(plain.scores.accuracy).not.toHaveProperty("clusters");
  expect(first.caveats).toEqual([expect.stringContaining("only 8 clusters")]);
  const expected = { test: "permutation", n: 40, clusters: 8, p_value: 0.25, distinguishable: false };
  expect(await compared(s, plain, second)).toMatchObject(expected);
  expect(await jobIn(s, (project) => verify(project, first.manifest, false))).toMatchObject({
    status: "verified",
    results: [{ not_proved: [] }],
  });

  await jobIn(s, (project) => bundle(project, { output: "bag" }));
  for (const path of [...s.filesUnder("bag"), ...s.filesUnder("results")])
    expect(s.read(path), path).not.toContain("MRN");
  const reader = folder();
  await jobIn(reader, (project) => importFrom(project, s.path("bag"), undefined));
  expect(await compared(reader, first, second)).toMatchObject(expected);
  await expect(jobIn(reader, (project) => breakdown(project, first.manifest, ["ward"]))).rejects.toThrow(
    "lacks the rows",
  );

  const forged = forgeManifest(reader, `results/default/${first.manifest.slice(7)}.json`, (manifest) =>
    forgeOutput(reader, manifest, "clusters", (text) => text.replace('"cluster":0', '"cluster":9')),
  );
  expect(await jobIn(reader, (project) => verify(project, forged, false))).toMatchObject({ status: "failed" });
});

test("a breakdown gives what group_by would have, and an empty cell is a cluster of its own", async () => {
  const data = VISITS.replaceAll("MRN-7", "");
  const s = await declared({ ...TASK, cluster_by: "Patient" }, { "data.csv": data }, rightUpTo(30, 0));
  const result = await s.run();
  expect(s.manifest(result).scores.accuracy.clusters).toBe(12);
  expect(result.caveats.join()).toContain("empty in 5 instances");
  const found = await s.json("breakdown", result.manifest, "--by", "Ward");
  expect(breakdownText(found)).toMatch(/accuracy by ward:\n +east +1\.000 +0\.510 to 1\.000 +n = 20\n +west +0\.500/);
  await expect(jobIn(s, (project) => breakdown(project, result.manifest, ["wards"]))).rejects.toThrow('mean "ward"?');
  s.setBenchmark({ group_by: "ward" });
  expect(found.groups).toEqual((await s.run()).groups);
  s.setBenchmark({ cluster_by: "patients" });
  await expect(s.run()).rejects.toThrow(/bench\.yaml:\d+.*no column "patients"/);
});

const withIds = (rows: string[][], idOf = (index: number) => `MRN-${index}`) => [
  [...rows[0], "Case ID"],
  ...rows.slice(1).map((row, index) => [...row, idOf(index)]),
];

test("edited rows give no verdict from the few that are left, and id_field pairs them all", async () => {
  const [header, ...rows] = withIds(cases(40));
  const s = await study({
    behaviour: ({ prompt }) => answer(numberIn(prompt), !prompt.includes("Now")),
    files: { "data.csv": csv([header, ...rows]) },
  });
  const first = await s.run();
  const edited = rows.map(([question, ...rest], index) => [index < 3 ? question : `Now: ${question}`, ...rest]);
  s.write("data.csv", csv([header, ...edited.slice(0, 39).reverse(), ["Is case 50 urgent?", "yes", "MRN-50"]]));
  await expect(compared(s, first, await s.run())).rejects.toThrow(/only 3 of 40 instances.*"id_field"/);

  s.setBenchmark({ id_field: "case_id" });
  const second = await s.run();
  expect(second.calls.made).toBe(0);
  const found = await compared(s, first, second);
  expect(found).toMatchObject({ n: 39, difference: 36 / 39, distinguishable: true });
  expect(compareText(found)).toContain("the first minus the second");
  const { rows: counts, instances } = await s.json("diff", first.manifest, second.manifest);
  expect(counts).toEqual({ added: 1, removed: 1, changed: 36 });
  expect(instances.moved[0]).toMatchObject({ first: "id3", second: "id35" });
  for (const path of s.filesUnder("results")) expect(s.read(path), path).not.toContain("MRN");
  expect(await jobIn(s, (project) => verify(project, second.manifest, false))).toMatchObject({ status: "verified" });
});

test("id_field needs a column with an id for each row, and a private id is not shown", async () => {
  const s = await study({ benchmark: { id_field: "case_id" }, model: { allow_private: true } });
  await expect(s.run()).rejects.toThrow(/bench\.yaml:\d+.*no column "case_id"/);
  s.write("data.csv", csv(withIds(cases(4), (index) => (index === 2 ? " " : `MRN-${index}`))));
  await expect(s.run()).rejects.toThrow("data.csv:4: this row has an empty id");
  s.write("data.csv", csv(withIds(cases(4), (index) => `MRN-${index % 3}`)));
  await expect(s.run()).rejects.toThrow('data.csv:5: this row repeats the id "MRN-0" of line 2');
  s.setBenchmark({ access: "private" });
  await expect(s.run()).rejects.toThrow(/^(?!.*MRN).*repeats the id/);
});

test("a server that reported another model under one name gets a caveat", async () => {
  const s = await study({
    behaviour: ({ prompt }) => ({ text: "yes", served: prompt.startsWith("New") ? "m-2" : "m-1" }),
  });
  const first = await s.run();
  s.write("prompt.txt", "New: {question}");
  expect((await compared(s, first, await s.run())).caveats).toContain(
    "The server reported another model for local/m: m-1 in the first, and m-2 in the second.",
  );
  expect((await compared(s, first, await s.run(OTHER))).caveats.join()).not.toContain("reported");
});
