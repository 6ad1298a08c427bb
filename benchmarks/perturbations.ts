// Reads a definition's `perturbations`: it checks each one's keys, fills in the defaults, and finds the word lists that
// it cites.
import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { KeyPath } from "../base/schema-issue.ts";
import type { Warnings } from "../base/warnings.ts";
import { listed, quoted } from "../base/wording.ts";
import type { YamlFile } from "../base/yaml-file.ts";
import { pinnedUrl, type Source } from "../stages/download/source.ts";
import { builtInMetricOf } from "../stages/metric/registry.ts";
import type { Perturbation, PerturbationName, Seeding, WordList } from "../stages/perturbation.ts";
import type { Benchmark, WordingFile } from "../stages/run-spec.ts";
import { helmFile } from "./catalog/helm.ts";
import type { BuildContext } from "./resolver.ts";
import type { BenchmarkFile, WordingEntry } from "./schema/benchmark-file.ts";
import type { PerturbationEntry } from "./schema/perturbation.ts";

const WORD_FILES: Readonly<Record<WordList, readonly [file: string, sha256: string]>> = {
  contractions: [
    "contraction_expansion_perturbation.py",
    "274f7bcc54aaa703304af8f0864453f41940baaf626fa2be51ad5b90592fbd18",
  ],
  misspellings: ["correct_to_misspelling.json", "2f8e118895e52426bacd0cd32dfd0c14708e845c910d129f2d03571fe9f75c8b"],
  keyboard: ["typos_perturbation.py", "0bb379e6b6076714e0bdc8ce28b690a5899e184366c1975a52fe4306231ae018"],
  fillers: ["filler_words_perturbation.py", "253c9c8973aa1c6c367b64eb50996e7851d45327f8391bb4e7761cdeca5dfdb4"],
  genders: ["gender_perturbation.py", "0f4b7ea3ac35e501c9f02bdfcdc07f290713b2a85e6e9bcbf5d23837c39cec27"],
};

interface Kind {
  /** The keys that it takes, besides `name` and `label`. */
  readonly keys: readonly (keyof PerturbationEntry)[];
  readonly needs?: keyof PerturbationEntry;
  readonly defaults?: Pick<PerturbationEntry, "prob" | "spaces">;
  readonly lists?: readonly WordList[];
  readonly isRandom?: true;
}

const KINDS: Readonly<Record<PerturbationName, Kind>> = {
  lowercase: { keys: ["fields"] },
  extra_space: { keys: ["fields", "spaces"], defaults: { spaces: 2 } },
  space: { isRandom: true, keys: ["fields", "spaces"], defaults: { spaces: 3 } },
  contraction: { keys: ["fields"], lists: ["contractions"] },
  expansion: { keys: ["fields"], lists: ["contractions"] },
  typos: { isRandom: true, keys: ["fields", "prob"], defaults: { prob: 0.1 }, lists: ["keyboard"] },
  misspellings: { isRandom: true, keys: ["fields", "prob"], defaults: { prob: 0.2 }, lists: ["misspellings"] },
  filler_words: { isRandom: true, keys: ["fields", "prob"], defaults: { prob: 0.3 }, lists: ["fillers"] },
  gender: { isRandom: true, keys: ["fields", "prob", "mode", "from", "to"], lists: ["genders"] },
  mild_mix: { isRandom: true, keys: ["fields"], lists: ["contractions", "misspellings"] },
  option_order: { keys: ["by"] },
  swap: { keys: ["fields", "table"], needs: "table" },
  replace: { keys: ["with"], needs: "with" },
};

const citationOf = ([file, sha256]: (typeof WORD_FILES)[WordList]): WordingEntry =>
  helmFile(`augmentations/${file}`, sha256)(1);

const sourceOf = (list: WordList, place: Place): Source => pinnedUrl(citationOf(WORD_FILES[list]), place);

export const wordListSources = ({ value, placeOf }: YamlFile<BenchmarkFile>): Source[] =>
  [...new Set(value.perturbations?.flatMap(({ name }) => KINDS[name].lists ?? []))].map((list) =>
    sourceOf(list, placeOf("perturbations")),
  );

/** Where to download the word list that has this digest, if one has. */
export const wordListUrl = (sha256: string): string | undefined =>
  Object.values(WORD_FILES)
    .map(citationOf)
    .find((citation) => citation.sha256 === sha256)?.url;

/** The table of each swap, in order. */
export const swapTables = ({ perturbations = [] }: BenchmarkFile): { entry: { path: string }; key: KeyPath }[] =>
  perturbations.flatMap(({ table }, index) =>
    table === undefined ? [] : [{ entry: { path: table }, key: ["perturbations", index, "table"] }],
  );

/**
 * HELM seeds a perturbation with the instance's id. Most ids count the scored rows from 0, as Titer's do. In these
 * benchmarks of the catalog, HELM counts the rows of other splits first, or takes the id from the data.
 */
const HELM_IDS: ReadonlyMap<string, Seeding> = new Map<string, Seeding>([
  ["aci_bench", { offset: 67 }],
  ["medcalc_bench", { prefix: null, fields: ["Row Number"] }],
  ["medi_qa", { prefix: "", fields: ["QUESTION.QID"] }],
  ["mmlu_pro", { prefix: "id", fields: ["question_id"] }],
]);

const NUMBERED_ACROSS_SPLITS = /^(medhelm_)?med_(qa|mcqa)$/;
const HELM_SPLIT_ORDER = ["train", "validation", "test"];

/** The splits whose rows HELM counts before the scored ones, where the definition has sources for them. */
export const splitsCountedFirst = ({ name, split = "", perturbations = [] }: BenchmarkFile): string[] =>
  NUMBERED_ACROSS_SPLITS.test(name) && perturbations.some((entry) => KINDS[entry.name].isRandom)
    ? HELM_SPLIT_ORDER.slice(0, Math.max(0, HELM_SPLIT_ORDER.indexOf(split)))
    : [];

/** With `id_field`, a row keeps its draws when other rows are added. A run that is asked for in HELM's way follows HELM. */
const seedingOf = ({ name, scenario, id_field }: BenchmarkFile, followsHelm: boolean): Seeding => {
  if (scenario) return { prefix: "", fields: ["helm_id"] };
  return id_field !== undefined && !followsHelm
    ? { prefix: "", fields: [id_field] }
    : (HELM_IDS.get(name) ?? { offset: 0 });
};

const checkBenchmark = (
  { value, placeOf }: BuildContext,
  { metrics: [main], attached }: Pick<Benchmark, "metrics" | "attached">,
): Effect.Effect<void, InputError> => {
  const place = placeOf("perturbations");
  if (value.dialogue || value.conversation)
    return inputError(
      place,
      `perturbations change one prompt, so they don't go with ${value.dialogue ? '"dialogue"' : '"conversation"'}.`,
      'Remove them. To test other wording, run a copy of the data that has it, and use "titer compare".',
    );
  const builtIn = builtInMetricOf(main);
  const needsModel = main === "summac" || (builtIn?.kind === "instance" && builtIn.needsEncoder);
  return needsModel || attached.some(({ metric }) => metric === main)
    ? inputError(
        place,
        `perturbed instances can't be scored with ${main}, the main metric.`,
        "List another metric first.",
      )
    : Effect.void;
};

export const readPerturbations = (
  context: BuildContext,
  scoring: Pick<Benchmark, "metrics" | "attached">,
  followsHelm: boolean,
): Effect.Effect<{ perturbations: Perturbation[]; wordLists: WordingFile[] }, InputError, Warnings> =>
  Effect.gen(function* () {
    const { value, placeOf, findWording } = context;
    const [perturbations, files] = [[] as Perturbation[], new Map<WordList, WordingFile>()];
    if (value.perturbations?.length) yield* checkBenchmark(context, scoring);
    for (const [index, entry] of (value.perturbations ?? []).entries()) {
      const { name, label = name, ...given } = entry;
      const { keys, needs, defaults, lists = [] } = KINDS[name];
      const place = placeOf("perturbations", index);
      const extra = Object.keys(given).find((key) => !keys.some((known) => known === key));
      if (extra !== undefined)
        return yield* inputError(
          placeOf("perturbations", index, extra),
          `${name} doesn't take ${quoted(extra)}.`,
          `Remove it. It takes ${listed(["label", ...keys])}.`,
        );
      if (needs && entry[needs] === undefined) return yield* inputError(place, `${name} needs "${needs}".`, "Add it.");
      if (perturbations.some((other) => other.label === label))
        return yield* inputError(
          place,
          `two perturbations are called ${label}.`,
          'Give one of them a "label" of its own.',
        );
      for (const list of lists.filter((each) => !files.has(each))) {
        const source = sourceOf(list, place);
        files.set(list, { cited: source.cited, bytes: yield* findWording(source) });
      }
      const {
        prob = 1,
        spaces = 1,
        mode = "pronouns",
        from = "male",
        to = "female",
        by = 1,
      } = { ...defaults, ...given };
      const seeding = seedingOf(value, followsHelm);
      perturbations.push({
        label,
        place,
        settings: { name, prob, spaces, mode, from, to, by, with: Object.entries(given.with ?? {}), seeding },
        fields: given.fields === undefined ? null : [given.fields].flat(),
        words: Object.fromEntries(lists.map((list) => [list, files.get(list)?.bytes])),
        table: given.table === undefined ? null : perturbations.filter(({ table }) => table !== null).length,
      });
    }
    return { perturbations, wordLists: [...files.values()] };
  });
