// SummaC through Titer, beside HELM's scorer on the same tiny model.
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/folder.ts";
import { csv, study } from "../support/study.ts";
import { installed, peer, writeSentenceModel } from "./peers.ts";

const PAIRS = [
  ["The patient has a fever. She takes aspirin every day.", "The patient has no fever. She takes aspirin."],
  ["His knee was replaced in May. He walks without a cane.", "He walks without a cane."],
  ["The wound is clean and dry.", "Yes."],
];

const data = (pairs: string[][]) => csv([["question", "correct_answer"], ...pairs]);

test("summac is HELM's, each value is computed once, and a bundle verifies without Python", async () => {
  const s = await study({
    files: { "data.csv": data(PAIRS), "prompt.txt": "{question}", "io.json": JSON.stringify(PAIRS) },
    behaviour: ({ prompt }) => PAIRS.find(([input]) => prompt.startsWith(input))[1],
  });
  writeSentenceModel(s);
  await peer("python", [join(REPOSITORY, "test/parity/summac.py"), "io.json"], s);
  const expected: number[] = JSON.parse(s.read("io.json"));
  s.write("titer.yaml", `${s.read("titer.yaml")}summac_model: nli\n`);
  const run = (python: string) =>
    s.titer(["run", "--metric", "summac", "--python", python, "--json"], { NLTK_DATA: s.path("nltk") });
  const meanWith = async (python: string) => {
    const { code, stdout, stderr } = await run(python);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout).runs[0].scores.summac.mean;
  };

  const absent = await run("./absent");
  expect([absent.code, absent.stderr, s.server.calls]).toEqual([2, expect.stringContaining("can't be started"), []]);
  // HELM's side is in half precision.
  expect(Math.abs(expected[0] + expected[1])).toBeGreaterThan(0.1);
  expect(await meanWith(join(installed("python"), "bin/python"))).toBeCloseTo((expected[0] + expected[1]) / 3, 2);
  s.write("data.csv", data([PAIRS[1], PAIRS[0]]));
  expect(await meanWith("./absent")).toBeCloseTo((expected[0] + expected[1]) / 2, 2);

  const bundled = await s.titer(["bundle", "-o", "study.zip", "--include-text"]);
  expect(bundled.code, bundled.stderr).toBe(0);
  const { code, stdout } = await s.titer(["verify", "study.zip"], { TITER_STORE: s.path("other-store") });
  expect([code, stdout]).toEqual([0, expect.stringContaining("values other than SummaC follow")]);

  s.write("nli/config.json", `${s.read("nli/config.json")}\n`);
  expect((await run("./absent")).code).toBe(2);
});
