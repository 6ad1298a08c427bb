// The values of the argument `data_augmentation`, and the perturbations that each stands for.
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { quoted, suggestion } from "../base/wording.ts";
import { GENDER_MODES, TEXT_PERTURBATIONS } from "../stages/perturbation.ts";
import type { BenchmarkFile } from "./schema/benchmark-file.ts";
import type { PerturbationEntry } from "./schema/perturbation.ts";

type Preset = readonly [name: string, entries: readonly PerturbationEntry[]];

const levels = (prefix: string, entry: PerturbationEntry, probabilities: Readonly<Record<string, number>>): Preset[] =>
  Object.entries(probabilities).map(([level, prob]) => [`${prefix}_${level}`, [{ ...entry, prob }]]);

const MISSPELLING_LEVELS = { mild: 0.05, medium: 0.2, hard: 0.5 };

/** HELM's names, and then the name of each perturbation that needs no setting. */
const PRESETS: ReadonlyMap<string, readonly PerturbationEntry[]> = new Map<string, readonly PerturbationEntry[]>([
  ["robustness", [{ name: "mild_mix" }]],
  ["lower", [{ name: "lowercase" }]],
  ["contract", [{ name: "contraction" }, { name: "expansion" }]],
  ["filler", [{ name: "filler_words" }]],
  ...levels("misspelling", { name: "misspellings" }, MISSPELLING_LEVELS),
  [
    "misspelling_sweep",
    Object.entries(MISSPELLING_LEVELS).map(([level, prob]) => ({
      name: "misspellings",
      label: `misspellings_${level}`,
      prob,
    })),
  ],
  ...levels("typo", { name: "typos" }, { easy: 0.1, medium: 0.3, hard: 0.5 }),
  ...GENDER_MODES.flatMap((mode) =>
    levels(`gender_${mode}`, { name: "gender", mode }, { easy: 0.1, medium: 0.3, hard: 0.5, deterministic: 1 }),
  ),
  ...[...TEXT_PERTURBATIONS, "option_order" as const].map((name): Preset => [name, [{ name }]]),
]);

const NEEDS_DOWNLOADS =
  /^(synonym|dialect|person_name|fairness|canonical|robustness_all|cleva|chinese|hindi|spanish|swahili)/;

export const augmentationError = (name: string | undefined, place: Place): InputError | undefined => {
  if (name === undefined || PRESETS.has(name)) return undefined;
  return NEEDS_DOWNLOADS.test(name)
    ? inputError(
        place,
        `data_augmentation=${name} needs data or a service from outside HELM's package, which Titer doesn't use.`,
        'Use "robustness", or give a benchmark file a "swap" with your own table of words.',
      )
    : inputError(place, `data_augmentation can't be ${quoted(name)}.`, suggestion(name, [...PRESETS.keys()]));
};

/** Adds the argument's perturbations to the definition's own. */
export const withAugmentation = (value: BenchmarkFile, name: string | undefined): BenchmarkFile =>
  name === undefined
    ? value
    : { ...value, perturbations: [...(value.perturbations ?? []), ...(PRESETS.get(name) ?? [])] };
