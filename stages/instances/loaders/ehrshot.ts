// EHRSHOT: HELM's inputs in HELM's order, each with its own label.
import { inputError } from "../../../base/errors.ts";
import { numpyPermutation } from "../random.ts";
import { cl100k } from "./cl100k.ts";
import type { BuiltInLoader, LoaderCall } from "./loader.ts";
import { countOption, fillSlots, generatedTable, textOption, yesOrNo } from "./loader.ts";
import { type Label, labelsIn, timelinesOf } from "./meds.ts";
import { fileNamed } from "./stored-files.ts";

const SAMPLE_SEED = 1;

/** What pandas' `sample` draws. */
const sampled = (labels: readonly Label[], size: number): Label[] =>
  [...numpyPermutation(labels.length, SAMPLE_SEED).subarray(0, size)].flatMap((index) => labels[index] ?? []);

/** The loader builds the whole input, not the template, because the length limit applies to the wording too. */
const inputMaker = (options: LoaderCall["options"]): ((codes: readonly string[]) => string) => {
  const [frame, record] = [textOption(options, "frame"), textOption(options, "record")];
  const instruction = fillSlots(textOption(options, "instruction"), {
    role: textOption(options, "role").toLowerCase(),
    task_full_name: textOption(options, "condition").toLowerCase(),
    code_def: [...new Set(options.codes?.split("\n"))].sort().join(", "),
    question: textOption(options, "question"),
  });
  return (codes: readonly string[]): string =>
    fillSlots(frame, { instruction, record: fillSlots(record, { ehr: codes.map((code) => `- ${code}`).join("\n") }) });
};

export const ehrshot: BuiltInLoader = {
  name: "helm.ehrshot",
  load: (files, options) =>
    generatedTable(["input", "answer"], async function* (note) {
      const [most, inputOf] = [countOption(options, "max_length"), inputMaker(options)];
      const all = await labelsIn(fileNamed(files, "labels.parquet"));
      const labels = options.sample === undefined ? all : sampled(all, countOption(options, "sample"));
      note("label", "left out by the seeded sample", all.length - labels.length);
      const tokens = await cl100k();
      let kept = 0;
      for await (const [{ isPositive }, codes] of timelinesOf(labels, fileNamed(files, "data.parquet"), note)) {
        const input = inputOf(codes);
        if (!tokens.fits(input, most)) continue;
        if (codes.length === 0) note("label", "with no earlier event");
        kept++;
        yield { input, answer: yesOrNo(isPositive) };
      }
      if (kept === 0 && labels.length > 0)
        throw inputError({ file: `max_length=${most}` }, "every input is longer than that.", "Raise it.");
      note("label", "left out, with an input over max_length", labels.length - kept);
    }),
};
