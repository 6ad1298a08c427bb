import { readFileSync, statSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { bundle, compare, gate, instances, type Progress, verify } from "../../index.ts";
import { study } from "../support/study.ts";

const BOTH = { entries: ["bench.yaml:model=local/m", "bench.yaml:model=local/other"] };

const all = async <A>(items: AsyncIterable<A>) => {
  const found: A[] = [];
  for await (const item of items) found.push(item);
  return found;
};

test("each function gives what its command prints, and reports its progress", async () => {
  const project = await study({
    benchmark: { access: "public", license: "MIT" },
    behaviour: ({ model }) => (model === "m" ? "yes" : "no"),
  });
  project.write("titer.yaml", `${project.read("titer.yaml")}gates: [{ run: local/m, at_least: 0.9 }]\n`);
  const events: Progress[] = [];
  const here = { cwd: project.root, env: {}, onProgress: (event: Progress) => void events.push(event) };
  const printed = async (...args: string[]) => JSON.parse((await project.titer([...args, "--json"])).stdout);
  await project.report({ ...BOTH, onProgress: here.onProgress });

  expect(await verify("local/m", here)).toEqual(await printed("verify", "local/m"));
  expect(await compare("local/m", "other", here)).toEqual(await printed("compare", "local/m", "other"));
  expect(await gate(here)).toEqual({ ...(await printed("gate")), ok: false });
  const { id } = await bundle({ ...here, output: "a.zip" });
  expect(await verify("a.zip", here)).toMatchObject({ status: "verified", bundle: id });

  await project.titer(["export", "--format", "jsonl", "-o", "out"]);
  const lines = project.read("out/instances.jsonl").trim().split("\n");
  const exported = lines.map((line) => JSON.parse(line)).filter(({ model }) => model === "local/m");
  expect(await all(instances("local/m", here))).toEqual(
    exported.map(({ format, run, benchmark, model, manifest, marks, ...record }) => record),
  );

  expect(events).toContainEqual({ step: "request", subject: expect.stringContaining("local/m"), done: 3, total: 6 });
  const finished = events.filter(({ done, total }) => done === total).map(({ step }) => step);
  expect(finished).toEqual(expect.arrayContaining(["request", "verify", "compare", "gate", "bundle", "read"]));
});

test("an abort keeps the replies in flight, so no call is made twice", async () => {
  const controller = new AbortController();
  const project = await study({
    rows: 40,
    behaviour: () => {
      controller.abort(new Error("enough"));
      return "yes";
    },
  });
  await expect(project.run({ signal: controller.signal })).rejects.toThrow("enough");
  const paid = project.server.calls.length;
  expect(paid).toBeLessThan(40);
  await expect(project.status({ signal: controller.signal })).rejects.toThrow("enough");
  expect((await project.run()).calls).toEqual({ made: 40 - paid, reused: paid, failed: 0 });
});

test("a mistake in the options is an InputError", async () => {
  const here = { cwd: (await study()).root, env: {} };
  const mistakes = [
    () => gate({ ...here, suit: "a" } as never),
    () => gate({ ...here, signal: new AbortController() } as never),
    () => bundle(here as never),
    () => verify(undefined as never, here),
    () => all(instances("nothing", here)),
  ];
  for (const mistake of mistakes) await expect(mistake()).rejects.toMatchObject({ name: "InputError" });
});

test("the reader and the flat tables hold text only when asked, and the reader cleans up when it is left", async () => {
  const project = await study({ rows: 800 });
  const here = { cwd: project.root, env: {} };
  await project.run({ entries: ["bench.yaml:model=baseline/random"] });
  const before = project.filesUnder(".titer");
  for await (const instance of instances("random", here)) {
    expect(instance).toEqual({ id: "id0", trials: [{ values: expect.any(Object) }] });
    break;
  }
  expect(project.filesUnder(".titer")).toEqual(before);
  const records = await all(instances("random", { ...here, includeText: true }));

  const exported = async (...flags: string[]) => {
    for (const format of ["parquet", "instances-csv"])
      expect((await project.titer(["export", "--format", format, "-o", "out", ...flags])).code).toBe(0);
    const file = new Uint8Array(readFileSync(project.path("out/instances.parquet"))).buffer;
    const rows = await parquetReadObjects({ file });
    const asText = rows.map((row) => Object.values(row).map((cell) => String(cell ?? "")));
    expect(parse(project.read("out/instances.csv"), { bom: true })).toEqual([Object.keys(rows[0]), ...asText]);
    return rows;
  };
  expect(JSON.stringify(await exported())).not.toContain("urgent");
  expect((await exported("--include-text")).map(({ prompt, exact_match }) => [prompt, exact_match])).toEqual(
    records.map(({ prompt, trials }) => [prompt, trials[0].values.exact_match]),
  );
  expect(statSync(project.path("out/instances.parquet")).mode & 0o077).toBe(0);

  project.write("out/instances.parquet", "PAR1 of the user's own");
  expect((await project.titer(["export", "--format", "parquet", "-o", "out"])).code).toBe(2);
});
