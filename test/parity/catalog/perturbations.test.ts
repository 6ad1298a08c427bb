import { expect, test } from "vitest";
import { dice, expectParity } from "./side-by-side.ts";

const ON_MEDBULLETS = `extra_space space lower contract filler misspelling_hard typo_easy gender_terms_medium
  gender_pronouns_deterministic`.split(/\s+/);
const ENTRIES = [
  ...ON_MEDBULLETS.map((name) => `medbullets:data_augmentation=${name}`),
  ...["pubmed_qa", "aci_bench"].map((name) => `${name}:data_augmentation=robustness`),
  "aci_bench:data_augmentation=contract",
];

test("data_augmentation gives HELM's prompts and scores, and an import of HELM's runs keeps them", async () => {
  const { project, results } = await expectParity(ENTRIES, {
    cap: 20,
    // A copy of aci_bench has another name, so its rows are numbered from 0.
    skipsCopies: true,
    behaviour: ({ prompt }) => ["A", "B", "C", " B\n"][dice(prompt)[0] % 4],
  });
  const expectHelmScores = (scores, main: string, statsFile: string) => {
    const stats = JSON.parse(project.read(statsFile)).filter(({ name }) => name.name === main && name.perturbation);
    const meanOf = (name: string, on: string) =>
      stats.find(({ name: { perturbation } }) => perturbation.name === name && perturbation.computed_on === on)?.mean;
    const perturbed = stats
      .map(({ name }) => name.perturbation)
      .filter(({ computed_on }) => computed_on === "perturbed");
    expect(perturbed.length, statsFile).toBeGreaterThan(0);
    for (const { name } of perturbed) {
      expect(scores[`${main}.under.${name}`].mean, name).toBeCloseTo(meanOf(name, "perturbed"), 9);
      expect(scores[`${main}.change.${name}`].mean, name).toBeCloseTo(
        meanOf(name, "perturbed") - meanOf(name, "original"),
        9,
      );
    }
    expect(scores[`${main}.worst_case`].mean).toBeCloseTo(
      meanOf(perturbed[0].fairness ? "fairness" : "robustness", "worst"),
      9,
    );
  };
  for (const { scores, main_metric, statsFile } of results) expectHelmScores(scores, main_metric, statsFile);
  expect(await project.json("verify", results.at(-2).manifest)).toMatchObject({ status: "verified" });

  for (const { main_metric, statsFile } of [results[7], results[9], results[11]]) {
    const { runs } = await project.json("import", statsFile.replace("/stats.json", ""));
    expectHelmScores(runs[0].scores, main_metric, statsFile);
    expect(await project.json("verify", runs[0].manifest)).toMatchObject({ status: "verified" });
  }
});
