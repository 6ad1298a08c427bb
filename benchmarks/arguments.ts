// The arguments of a run entry, such as subject=anatomy or shots=5: which ones a benchmark takes, which runs they stand
// for, and how their values are filled into the definition.

import * as Either from "effect/Either";
import * as Rec from "effect/Record";
import { sortedEntries } from "../base/collections.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { isObject } from "../base/json.ts";
import { counted, quoted, suggestion } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { augmentationError, withAugmentation } from "./augmentations.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";

export type Arguments = Readonly<Record<string, string>>;

/** Every benchmark takes these. */
export const COMMON_ARGUMENTS = ["split", "shots", "num_output_tokens", "train_trial"];
const RESERVED = [
  "model",
  "model_deployment",
  "max_eval_instances",
  "jury_config_path",
  "config_path",
  ...COMMON_ARGUMENTS,
];

/** Whether an entry's `patient=` names the model that plays the patient. A benchmark may have its own such argument. */
export const takesPatient = ({ dialogue, arguments: declared }: BenchmarkFile): boolean =>
  dialogue?.patient !== undefined && declared?.patient === undefined;

/** The value of `data_augmentation`, unless the benchmark has an argument of its own by that name, as an import does. */
export const augmentationIn = ({ arguments: declared }: BenchmarkFile, given: Arguments): string | undefined =>
  declared?.data_augmentation === undefined ? given.data_augmentation : undefined;

export const DEFAULT_SPLIT = "test";

const MAX_RUNS_PER_ENTRY = 10_000;

/**
 * Checks the common arguments, and keeps those that differ from the definition's own settings. An entry that spells
 * out a default is then the same run as one that leaves it out.
 */
const commonArguments = (
  value: BenchmarkFile,
  typed: Arguments,
  place: Place,
): Either.Either<Arguments, InputError> => {
  const { split, shots, num_output_tokens, patient, train_trial = "0" } = typed;
  const data_augmentation = augmentationIn(value, typed);
  for (const [name, given] of Object.entries({ shots, train_trial }))
    if (given !== undefined && !/^(0|[1-9]\d{0,5})$/.test(given))
      return Either.left(inputError(place, `"${name}" must be a whole number, 0 or more.`, "Correct the value."));
  if (num_output_tokens !== undefined && !/^[1-9]\d{0,8}$/.test(num_output_tokens))
    return Either.left(
      inputError(place, '"num_output_tokens" must be a whole number, 1 or more.', "Correct the value."),
    );
  const unknown = augmentationError(data_augmentation, place);
  if (unknown) return Either.left(unknown);
  return Either.right({
    ...(data_augmentation !== undefined && { data_augmentation }),
    ...(patient !== undefined && takesPatient(value) && patient !== value.dialogue?.patient?.model && { patient }),
    ...(num_output_tokens !== undefined && Number(num_output_tokens) !== value.max_tokens && { num_output_tokens }),
    ...(split !== undefined && split !== (value.split ?? DEFAULT_SPLIT) && { split }),
    ...(shots !== undefined && Number(shots) !== (value.few_shot?.count ?? 0) && { shots }),
    ...(train_trial !== "0" && Number(shots ?? value.few_shot?.count ?? 0) > 0 && { train_trial }),
  });
};

/**
 * Each combination of arguments that an entry stands for. An argument that is left out takes its default or, if it has
 * none, each of its values in turn.
 */
export const argumentSets = (
  { value, placeOf }: YamlFile<BenchmarkFile>,
  given: Arguments,
  place: Place,
): Either.Either<Arguments[], InputError> =>
  Either.gen(function* () {
    const fail = (...parts: Parameters<typeof inputError>): Either.Either<never, InputError> =>
      Either.left(inputError(...parts));
    if (value.scenario) {
      const fixed = value.scenario.arguments;
      const { data_augmentation, ...own } = given;
      const other = Object.keys(own).find((name) => given[name] !== fixed[name]);
      const added = yield* commonArguments(value, data_augmentation === undefined ? {} : { data_augmentation }, place);
      if (other === undefined) return [Object.fromEntries(sortedEntries({ ...fixed, ...added }))];
      return yield* fail(
        place,
        `Python made these rows, so ${quoted(other)} can't change.`,
        "Run its run spec instead.",
      );
    }
    const declared = value.arguments ?? {};
    const known = [
      ...Object.keys(declared),
      ...RESERVED.filter((name) => name !== "config_path"),
      "data_augmentation",
      ...(takesPatient(value) ? ["patient"] : []),
    ];
    const unknown = Object.keys(given).find((name) => !known.includes(name));
    if (unknown !== undefined)
      return yield* fail(place, `unknown argument ${quoted(unknown)}.`, suggestion(unknown, known));

    let sets = [yield* commonArguments(value, given, place)];
    for (const [name, { values, default: fallback }] of Object.entries(declared)) {
      const here = placeOf("arguments", name);
      if (RESERVED.includes(name) || !/^[a-z]\w*$/i.test(name))
        return yield* fail(
          here,
          `an argument can't be called ${quoted(name)}.`,
          `Use a word other than ${RESERVED.join(", ")}.`,
        );
      if (values?.length !== 1 && !JSON.stringify(value).includes(`\${${name}}`))
        return yield* fail(
          here,
          `nothing uses ${quoted(name)}, so its runs would all be alike.`,
          `Write \${${name}} where its value belongs, as in "filter".`,
        );
      const chosen = Object.hasOwn(given, name) ? given[name] : fallback;
      if (chosen !== undefined && values && !values.includes(chosen))
        return yield* fail(
          Object.hasOwn(given, name) ? place : here,
          `${name} can't be ${quoted(chosen)}.`,
          suggestion(chosen, values),
        );
      const each = chosen === undefined ? values : [chosen];
      if (each === undefined)
        return yield* fail(place, `${value.name} needs the argument ${quoted(name)}.`, `Add ${name}=… to the entry.`);
      if (sets.length * each.length > MAX_RUNS_PER_ENTRY)
        return yield* fail(
          here,
          `the arguments' values make over ${counted(MAX_RUNS_PER_ENTRY, "run")}.`,
          'Choose values in the entry, or give a "default".',
        );
      sets = sets.flatMap((set) => each.map((one) => ({ ...set, [name]: one })));
    }
    return sets.map((set) => Object.fromEntries(sortedEntries(set)));
  });

/** The arguments of a Python run spec that name its run. As in the catalog, `data_path` differs between machines. */
export const namingArguments = ({ data_path, ...others }: Arguments): Arguments =>
  Object.fromEntries(sortedEntries(others));

export const fillArguments = (text: string, values: Arguments): string =>
  text.replace(/\$\{(\w+)\}/g, (typed, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? "") : typed));

/** Replaces each ${name} in every string inside `value`. Only strings change, so the type stays the same. */
export const fillEverywhere = <A>(value: A, values: Arguments): A => {
  if (typeof value === "string") return fillArguments(value, values) as A;
  if (Array.isArray(value)) return value.map((item) => fillEverywhere(item, values)) as A;
  return isObject(value) ? (Rec.map(value, (inner) => fillEverywhere(inner, values)) as A) : value;
};

export const withArguments = (
  value: BenchmarkFile,
  { split, shots, num_output_tokens, train_trial, ...own }: Arguments,
): BenchmarkFile => ({
  ...withAugmentation(fillEverywhere(value, own), augmentationIn(value, own)),
  name: value.name,
  ...(split !== undefined && { split }),
  ...((shots ?? train_trial) !== undefined && {
    few_shot: {
      ...fillEverywhere(value.few_shot, own),
      count: Number(shots ?? value.few_shot?.count ?? 0),
      // The trial's number is added to the definition's seed, so that each trial draws its own examples.
      seed: (value.few_shot?.seed ?? 0) + Number(train_trial ?? 0),
    },
  }),
  ...(num_output_tokens !== undefined && { max_tokens: Number(num_output_tokens) }),
});
