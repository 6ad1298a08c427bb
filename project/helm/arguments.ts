// Checks the arguments of a run entry that mean something special to HELM: its run expanders, which Titer doesn't take,
// and the choice of judges.
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError, type Place, showPlace } from "../../base/errors.ts";
import { words } from "../../base/python.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { quoted } from "../../base/wording.ts";
import { readDefinition } from "../../benchmarks/definition.ts";
import { JURY_SCORE } from "../../stages/metric/jury.ts";
import type { Project } from "../project.ts";
import type { SelectedRun } from "../selection.ts";
import { checkServes } from "./models.ts";

const setInFile = (key: string): string => `Set "${key}" in a benchmark file.`;

/** What to do in Titer, followed by the run expanders that it replaces. */
const ADVICE: readonly (readonly [string, readonly string[]])[] = [
  ["Use -t N.", ["num_train_trials"]],
  ["Use shots=N.", ["max_train_instances"]],
  ["Use --trials N.", ["num_trials"]],
  ["Use split=NAME.", ["eval_split"]],
  ["Use num_output_tokens=N.", ["increase_max_tokens"]],
  [setInFile("completions"), ["num_outputs"]],
  [setInFile("stop_sequences"), ["stop", "add_to_stop"]],
  [
    'Set "temperature" in a benchmark file, or in the model\'s "extra_body" in titer.yaml.',
    ["temperature", "increase_temperature"],
  ],
  [
    'Write the wording in a benchmark file, as "instructions" or "prompt_file".',
    [
      "instructions",
      "prompt",
      "newline",
      "global_prefix",
      "format_prompt",
      "follow_format_instructions",
      "output_format_instructions",
    ],
  ],
  ["Remove it: a model's server applies its own chat format.", ["chatml"]],
  ["Remove it: Titer never cuts a prompt to fit, so it needs no tokenizer.", ["tokenizer", "num_prompt_tokens"]],
  ["Use a lenient metric such as choice_match, or a metric plug-in.", ["process_output"]],
];

/** These expanders only edit a run spec's adapter, so HELM itself applies them to a Python run spec. */
const APPLIED_IN_PYTHON = words(`
  max_train_instances eval_split increase_max_tokens num_outputs stop add_to_stop temperature increase_temperature
  instructions prompt newline global_prefix format_prompt follow_format_instructions output_format_instructions`);

/** `declared` are the benchmark's own arguments. One of those may have the same name as an expander. */
const refuseExpanders = (
  given: readonly string[],
  declared: readonly string[],
  place: Place,
): Either.Either<void, InputError> => {
  for (const name of given.filter((each) => !declared.includes(each))) {
    const [advice] = ADVICE.find(([, names]) => names.includes(name)) ?? [];
    if (advice) return Either.left(inputError(place, `Titer doesn't take HELM's ${quoted(name)}.`, advice));
  }
  return Either.void;
};

export const checkHelmArguments = (
  project: Project,
  { file, place, juryConfig, arguments: given }: SelectedRun,
): Effect.Effect<void, InputError, Warnings> =>
  Effect.gen(function* () {
    if ("scenario" in file) return yield* refuseExpanders(Object.keys(given), APPLIED_IN_PYTHON, place);
    if ("entry" in file)
      return yield* refuseExpanders(Object.keys(given), Object.keys(file.entry.arguments ?? {}), place);

    const { value, placeOf } = yield* readDefinition(file);
    yield* refuseExpanders(Object.keys(given), Object.keys(value.arguments ?? {}), place);
    const index = value.metrics?.findIndex(({ name }) => name === JURY_SCORE) ?? -1;
    const judges = value.metrics?.[index]?.judges ?? [];
    if (juryConfig !== undefined && judges.length > 0)
      return yield* inputError(place, `${file.shown} lists its own judges.`, "Remove them, or jury_config_path.");
    if (juryConfig !== undefined && index === -1)
      yield* warn(`${showPlace(place)}: ${value.name} has no jury, so jury_config_path is not read.`);
    for (const [position, { name, model_name }] of project.needsJudges ? judges.entries() : [])
      yield* checkServes(
        project,
        { deployment: name, model: model_name, isJudge: true },
        placeOf("metrics", index, "judges", position),
      );
  });
