// Who a benchmark's prompt is credited to. A copy of a catalog benchmark has a digest of its wording beside the credit,
// so that an edited prompt is never cited as someone else's.
import type { Json } from "../base/json.ts";
import { digestOfJson, hexOf } from "../cache/digest.ts";
import { isStandard, STANDARD_FORMAT } from "./prompt.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";
import type { DialogueEntry } from "./schema/dialogue.ts";

const EDITED = "the benchmark's own file, in which a copied prompt was edited";

/** The keys that put words before the model. Users' files hold a digest of these, so adding one must not change it. */
const WORDING_KEYS = [
  "prompt",
  "prompt_file",
  "conversation",
  "instructions",
  "input_prefix",
  "input_suffix",
  "answer_cue",
  "show_options",
  "system_prompt",
  "turns",
  "labels",
  "fields",
  "loader_options",
  "wording",
] as const satisfies readonly (keyof BenchmarkFile)[];

const dialogueWording = (dialogue: DialogueEntry): unknown => {
  const { patient, others = {}, message, first_line, script, last_turn_note, closing_question } = dialogue;
  const simulated = [patient, ...Object.values(others)].map((each) => [each?.prompt, each?.message]);
  return { simulated, message, first_line, script, last_turn_note, closing_question };
};

/** The SHA-256, in hex, of what the model and its judges are told. The data, limits and choice of judges are not in it. */
export const wordingDigestOf = (value: BenchmarkFile): string => {
  const wording = {
    ...Object.fromEntries(WORDING_KEYS.map((key) => [key, value[key]])),
    ending: value.few_shot?.ending,
    dialogue: value.dialogue && dialogueWording(value.dialogue),
    judges: (value.metrics ?? []).flatMap(({ prompt, prompt_file, annotator, yes_no }) =>
      [prompt ?? prompt_file ?? annotator, yes_no?.system_prompt, yes_no?.extract_prompt].flatMap((text) => text ?? []),
    ),
  };
  // The trip through JSON drops the keys that are not set.
  return hexOf(digestOfJson(JSON.parse(JSON.stringify(wording)) as Json));
};

export const promptCreditOf = (value: BenchmarkFile): string | undefined => {
  const { prompt_source, prompt_sha256, instructions } = value;
  if (prompt_sha256 !== undefined && prompt_sha256 !== wordingDigestOf(value)) return EDITED;
  const standard = STANDARD_FORMAT + (instructions ? ", with the file's own instructions" : "");
  return prompt_source ?? (isStandard(value) ? standard : undefined);
};
