// The lenient reading of a choice, beside MMLU-Pro's own, on the replies that MMLU-Pro publishes for Llama 2 7B.
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import yauzl from "yauzl";
import { readChoice } from "../../stages/metric/answers/read-choice.ts";
import { SHARED_DATA } from "./peers.ts";

const onlyFileIn = async (path: string) => {
  const zip = await promisify(yauzl.open)(path, { lazyEntries: true });
  const entry = await new Promise((resolve) => zip.once("entry", resolve).readEntry());
  return json(await promisify(zip.openReadStream.bind(zip))(entry)).finally(() => zip.close());
};

test("readChoice agrees with MMLU-Pro's extraction, as docs/answers.md says", async () => {
  const replies = await onlyFileIn(join(SHARED_DATA, "other/mmlu_pro/model_outputs_Llama-2-7b-hf_5shots.zip"));
  const counts = { same: 0, neither: 0, onlyTheirs: 0, onlyOurs: 0, different: 0 };
  for (const { generated_text, options, pred } of replies) {
    const ours = "ABCDEFGHIJ"[readChoice(generated_text, options)] ?? null;
    if (ours === pred) counts[ours ? "same" : "neither"]++;
    else if (ours && pred) counts.different++;
    else counts[ours ? "onlyOurs" : "onlyTheirs"]++;
  }
  expect(counts).toEqual({ same: 9947, neither: 2055, onlyTheirs: 22, onlyOurs: 6, different: 2 });
});
