// The lenient reading of a choice, beside the publishers' own, on the replies that MMLU-Pro and MIRAGE publish.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import yauzl from "yauzl";
import { READERS } from "../../stages/metric/answers/readers.ts";
import { SHARED_DATA } from "./peers.ts";

const onlyFileIn = async (path: string) => {
  const zip = await promisify(yauzl.open)(path, { lazyEntries: true });
  const entry = await new Promise((resolve) => zip.once("entry", resolve).readEntry());
  return json(await promisify(zip.openReadStream.bind(zip))(entry)).finally(() => zip.close());
};

const mmluPro = async () =>
  (await onlyFileIn(join(SHARED_DATA, "other/mmlu_pro/model_outputs_Llama-2-7b-hf_5shots.zip"))).map(
    ({ generated_text, options, pred }) => ({ reply: generated_text, options, read_as: pred }),
  );

const mirage = () =>
  readFileSync(join(SHARED_DATA, "results/mirage/medqa_gpt-35.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const agreement = (replies) => {
  const counts = { same: 0, neither: 0, onlyTheirs: 0, onlyOurs: 0, different: 0 };
  for (const { reply, options, read_as: theirs } of replies) {
    const ours = "ABCDEFGHIJ"[READERS[3].readChoice(reply, options)] ?? null;
    if (ours === theirs) counts[ours ? "same" : "neither"]++;
    else if (ours && theirs) counts.different++;
    else counts[ours ? "onlyOurs" : "onlyTheirs"]++;
  }
  return counts;
};

test("choices agree with MMLU-Pro's extraction, as docs/reference/metrics.md says", async () =>
  expect(agreement(await mmluPro())).toEqual({ same: 9947, neither: 2055, onlyTheirs: 24, onlyOurs: 6, different: 0 }));

test("choices agree with MIRAGE's extraction, as docs/reference/metrics.md says", () =>
  expect(agreement(mirage())).toEqual({ same: 396, neither: 2, onlyTheirs: 2, onlyOurs: 0, different: 0 }));

test("edition 2 reads every real reply as the code of commit 06e198f does", async () => {
  const { readChoice, readLabel } = READERS[2];
  const readings = [...(await mmluPro()), ...mirage()].map(({ reply, options }) => [
    readChoice(reply, options),
    readChoice(
      reply,
      options.map(() => ""),
    ),
    readLabel(reply, options),
  ]);
  // The digest was computed with that commit's readers. It must never change.
  expect(createHash("sha256").update(JSON.stringify(readings)).digest("hex")).toBe(
    "294eaf757c25bbd4fd4bbbe4c8660c4c9fd6b29ef2c757158cf8f2631834b7b5",
  );
});
