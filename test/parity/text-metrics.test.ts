// The text metrics beside two published HELM runs, and their tokenizers beside the real ones.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bleu } from "../../stages/metric/built-in/bleu.ts";
import { wordF1 } from "../../stages/metric/built-in/word-f1.ts";
import { nltkTokens } from "../../stages/metric/text/nltk-tokens.ts";
import { sentencesOf } from "../../stages/metric/text/sentences.ts";
import { spacyTokenizer } from "../../stages/metric/text/spacy-tokens.ts";
import { folder, REPOSITORY } from "../support/folder.ts";
import { blobPath, failures, forgeManifest, forgeOutput } from "../support/forgery.ts";
import { csv, study } from "../support/study.ts";
import { aciBench, installed, peer, pubMedQa, SHARED_DATA } from "./peers.ts";

const published = (run: string) => {
  const read = (name: string) => JSON.parse(readFileSync(join(SHARED_DATA, "results/helm_runs", run, name), "utf8"));
  const stats = read("per_instance_stats.json");
  return read("scenario_state.json").request_states.map(({ instance, result }) => ({
    input: instance.input.text,
    references: instance.references.map(({ output }) => output.text),
    reply: result.completions[0].text,
    values: Object.fromEntries(
      stats
        .filter(({ instance_id }) => instance_id === instance.id)
        .flatMap((each) => each.stats.map(({ name, mean }) => [name.name, mean])),
    ),
  }));
};

test("F1 and BLEU are those of a published NarrativeQA run", () => {
  for (const { reply, references, values } of published("narrative_qa_gpt2"))
    for (const family of [wordF1, bleu])
      for (const metric of family.metrics) {
        const best = Math.max(...references.map((reference) => family.score(reply.trim(), reference)[metric]));
        expect(best, metric).toBeCloseTo(values[metric], 12);
      }
});

test("tokens are spaCy's, and NLTK's within each sentence", async () => {
  const texts = [
    ...pubMedQa()
      .slice(0, 150)
      .map(({ context }) => context),
    ...aciBench()
      .slice(0, 10)
      .flatMap(({ src, tgt }) => [src, tgt]),
    ...published("medication_qa_gpt-4o").map(({ reply }) => reply),
  ];
  const dir = folder({ "io.json": JSON.stringify(texts.map((text) => [text, sentencesOf(text)])) });
  await peer("python", [join(REPOSITORY, "test/parity/tokens.py"), "io.json"], dir);
  const spacyTokens = spacyTokenizer();
  expect(texts.map((text) => [spacyTokens(text), nltkTokens(text)])).toEqual(JSON.parse(dir.read("io.json")));
});

test("a published MedicationQA run's BERTScore, coverage, density and compression, through run and verify", async () => {
  const rows = published("medication_qa_gpt-4o");
  const replies = new Map<string, string>([...rows.map(({ input, reply }) => [input, reply]), ["Say nothing.", ""]]);
  const table = [["question", "correct_answer"], ...rows.map(({ input, references }) => [input, references[0]])];
  const dir = await study({
    behaviour: ({ prompt }) => replies.get(prompt.trim()) ?? "unknown",
    benchmark: { metrics: [{ name: "BERTScore-F" }, { name: "summarization_density" }] },
    files: { "prompt.txt": "{question}", "data.csv": csv(table) },
  });
  const runtime = { NODE_PATH: join(installed("node"), "node_modules") };
  const neither = { TITER_MODELS: dir.path("no-models") };
  const titer = async (env: Record<string, string>, ...args: string[]) => {
    const { code, stdout, stderr } = await dir.titer([...args, "--json"], env);
    expect(code, stderr).not.toBe(2);
    return JSON.parse(stdout);
  };

  const [result] = (await titer(runtime, "run")).runs;
  expect(result.scores["BERTScore-F"].mean).toBeCloseTo(0.7964, 4);
  const manifest = dir.manifest(result);
  for (const [step, digits] of [
    ["metric bertscore", 5],
    ["metric extractiveness", 12],
  ] as const) {
    const { digest } = manifest.nodes.find(({ node }) => node === step).output;
    const lines = dir.read(blobPath(digest)).trim().split("\n");
    expect(lines).toHaveLength(rows.length);
    for (const [index, line] of lines.entries())
      for (const [metric, value] of Object.entries(JSON.parse(line).trials[0]))
        expect(value, `${metric} of row ${index}`).toBeCloseTo(rows[index].values[metric], digits);
  }

  expect((await titer(neither, "run")).runs[0].manifest).toBe(result.manifest);
  expect((await titer(neither, "status")).runs[0].reasons).toEqual([]);
  const partial = await titer(neither, "verify", result.manifest);
  expect([partial.status, ...partial.results[0].not_proved]).toEqual(["partial", expect.stringContaining("BERTScore")]);
  expect((await titer(runtime, "verify", result.manifest)).status).toBe("verified");

  // Swapping two rows' values keeps every mean. One row differs only as another processor's would.
  const forged = forgeManifest(dir, `results/default/${result.manifest.slice(7)}.json`, (copy) =>
    forgeOutput(dir, copy, "metric bertscore", (text) => {
      const lines = text.trim().split("\n");
      const [a, b, c, ...rest] = lines.map((line) => JSON.parse(line));
      [a.trials, b.trials] = [b.trials, a.trials];
      c.trials[0]["BERTScore-F"] += 1e-7;
      return [a, b, c, ...rest].map((line) => `${JSON.stringify(line)}\n`).join("");
    }),
  );
  expect(failures(await titer(runtime, "verify", forged))).toContain("BERTScore comes out differently for 2 instances");

  dir.write("data.csv", csv([table[0], ["Say nothing.", "Something."]]));
  expect((await titer(runtime, "run")).runs[0].scores["BERTScore-F"].mean).toBe(0);
});
