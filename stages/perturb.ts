// The stage that perturbs instances. A perturbed instance has the id of its original. The output holds only
// the instances that the perturbation changes, so no call is made for the others.

import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import * as Stream from "effect/Stream";
import type { InputError } from "../base/errors.ts";
import { findColumn } from "../base/formats/columns.ts";
import { childrenOf } from "../base/formats/nested.ts";
import type { Blob } from "../cache/blobs.ts";
import * as Records from "../cache/records.ts";
import type { Stage } from "../pipeline/stage.ts";
import { filler } from "./adapt/adapt.ts";
import { readSwaps, swapping, swapsSexOrRace } from "./instances/perturb/swap.ts";
import { REWRITES, type Rewrite } from "./instances/perturb/text.ts";
import { type PythonRandom, pythonRandom } from "./instances/random.ts";
import type { SourcePart } from "./instances/tables.ts";
import type { PerturbationSettings, Seeding, WordLists } from "./perturbation.ts";
import type { Instance } from "./records.ts";

type Config = {
  settings: PerturbationSettings;
  words: WordLists;
  /** The columns whose cells are changed. */
  columns: readonly string[];
  /** The prompt's template, if the text that it gives is perturbed as a whole. */
  template: string | null;
  labels: readonly string[] | null;
  table: SourcePart | null;
  /** True if the answer is made of words from the input, as in an extraction. */
  quotesInput: boolean;
};
type Inputs = { instances: Records.Records<Instance>; table?: Blob };

export type PerturbedFacts = { readonly changed: number; readonly changesSexOrRace: boolean };

/** Gives the perturbed instance, or `undefined` if it would stay the same. */
type Perturb = (instance: Instance) => Instance | undefined;

/** A path is a column, or a column and then a key in its JSON. */
const cellAt = (fields: Instance["fields"], path: string): string | undefined => {
  const [column = "", key] = path.split(".");
  return (
    fields[findColumn(path, Object.keys(fields)) ?? path] ??
    childrenOf(fields[column] ?? "")?.find(([name]) => name === key)?.[1]
  );
};

const seedOf = ({ id, fields }: Instance, seeding: Seeding): string | number => {
  if ("offset" in seeding) return `id${Number(id.slice("id".length)) + seeding.offset}`;
  const cells = seeding.fields.map((path) => cellAt(fields, path)).join(" ");
  return seeding.prefix === null && /^\d{1,15}$/.test(cells) ? Number(cells) : (seeding.prefix ?? "") + cells;
};

const withCells = (instance: Instance, columns: readonly string[], change: (cell: string) => string): Instance => ({
  ...instance,
  fields: Rec.map(instance.fields, (cell, name) => (columns.includes(name) ? change(cell) : cell)),
});

const hasOtherCells = (perturbed: Instance, { fields }: Instance): boolean =>
  Rec.some(perturbed.fields, (cell, name) => cell !== fields[name]);

/** Changes each option or reference once, in the order in which HELM lists them. */
const withReferences = (instance: Instance, change: (text: string) => string): Instance => {
  const { options, correct, also, incorrect, right } = instance;
  const texts = options ?? [...(correct === null ? [] : [correct]), ...(also ?? []), ...incorrect];
  const changed = texts.map(change);
  const lookUp = (text: string): string => changed[texts.indexOf(text)] ?? text;
  const rightOptions = right?.map(lookUp);
  return {
    ...instance,
    correct: rightOptions?.length ? rightOptions.join(", ") : correct && lookUp(correct),
    incorrect: incorrect.map(lookUp),
    ...(options && { options: changed }),
    ...(also && { also: also.map(lookUp) }),
    ...(rightOptions && { right: rightOptions }),
  };
};

/** A string in JSON, and the colon after it if it is a key. */
const JSON_STRING = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g;

/**
 * Changes the texts in an extraction's expected JSON. It gives `undefined` if a key would change. That key may be one
 * that the instructions ask for, or a word from the input, so the right answer would not be known.
 */
const withExpectedTexts = (instance: Instance, change: (text: string) => string): Instance | undefined => {
  let changesKey = false;
  const changed = withReferences(instance, (json) =>
    json.replace(JSON_STRING, (whole, literal: string, colon: string | undefined) => {
      const text = JSON.parse(literal) as string;
      const other = change(text);
      changesKey ||= colon !== undefined && other !== text;
      return other === text ? whole : JSON.stringify(other);
    }),
  );
  return changesKey ? undefined : changed;
};

const rewriting = (rewrite: Rewrite, { settings, columns, template, labels, quotesInput }: Config): Perturb => {
  const fill = filler({ labels });
  return (instance: Instance): Instance | undefined => {
    const seeded = (): PythonRandom => pythonRandom(seedOf(instance, settings.seeding));
    const random = seeded();
    // HELM's `gender` also changes the references, and draws for them first. A class label has to stay as it is.
    const withAnswers = quotesInput ? withExpectedTexts : withReferences;
    const referenced = settings.name === "gender" ? withAnswers(instance, (text) => rewrite(text, random)) : instance;
    if (referenced === undefined) return undefined;
    const perturbed = withCells(labels ? instance : referenced, columns, (cell) => rewrite(cell, seeded()));
    if (template === null) return hasOtherCells(perturbed, instance) ? perturbed : undefined;
    const original = fill(template, instance);
    const input = rewrite(original, random);
    return input === original ? undefined : { ...perturbed, input };
  };
};

const swapped =
  (swap: (text: string) => string, { columns, labels, quotesInput }: Config): Perturb =>
  (instance: Instance): Instance | undefined => {
    const { options, correct, also = [] } = instance;
    const perturbed = withCells(instance, columns, swap);
    if (options) {
      const shown = withReferences(perturbed, swap);
      // If two options became one word, the question would have no single answer.
      if (new Set(shown.options).size < new Set(options).size) return undefined;
      return hasOtherCells(shown, instance) || shown.options?.some((each, at) => each !== options[at])
        ? shown
        : undefined;
    }
    if (!hasOtherCells(perturbed, instance)) return undefined;
    if (quotesInput) return withExpectedTexts(perturbed, swap);
    // The model is not shown the answer, so it may give the answer in the old words or in the new.
    const answers = correct === null || labels ? [] : [correct, ...also];
    const added = answers.map(swap).filter((answer) => !answers.includes(answer));
    return added.length > 0 ? { ...perturbed, also: [...also, ...added] } : perturbed;
  };

/** Such an option means something else in another place: "None of the above", or "Both A and C". */
const REFERS_TO_OTHERS = [
  /\b(of|all|both) (the )?(above|below)\b/i,
  /^(both |only |options? )?\(?[a-e]\)?((,| and| or| &|, and) \(?[a-e]\)?)+( only)?\.?$/i,
];

const rotated =
  (by: number): Perturb =>
  (instance: Instance): Instance | undefined => {
    const { options = [], right } = instance;
    const steps = by % options.length;
    if (!steps || options.some((option) => REFERS_TO_OTHERS.some((pattern) => pattern.test(option)))) return undefined;
    const moved = [...options.slice(steps), ...options.slice(0, steps)];
    return { ...instance, options: moved, ...(right && { right: moved.filter((option) => right.includes(option)) }) };
  };

const replaced =
  (pairs: PerturbationSettings["with"]): Perturb =>
  (instance: Instance): Instance | undefined => {
    const { fields } = instance;
    const cells = pairs.flatMap(([column, other]) => (fields[other]?.trim() ? [[column, fields[other]]] : []));
    const perturbed = { ...instance, fields: { ...fields, ...Object.fromEntries(cells) } };
    return hasOtherCells(perturbed, instance) ? perturbed : undefined;
  };

export const perturbStage: Stage<Config, Inputs, Records.Records<Instance>, PerturbedFacts, InputError> = {
  name: "instances/perturb",
  run: (config, { instances, table }) =>
    Effect.gen(function* () {
      const { name, by } = config.settings;
      const swaps = table && config.table ? yield* readSwaps(config.table, table) : new Map();
      const perturbOf = (): Perturb => {
        if (name === "swap") return swapped(swapping(swaps), config);
        if (name === "option_order") return rotated(by);
        if (name === "replace") return replaced(config.settings.with);
        return rewriting(REWRITES[name](config.settings, config.words), config);
      };
      const perturb = perturbOf();
      let changed = 0;
      const perturbed = Stream.map(Records.read(instances), (batch) => {
        const found = batch.flatMap((instance) => perturb(instance) ?? []);
        changed += found.length;
        return found;
      });
      const output = yield* Records.write(perturbed);
      return { output, facts: { changed, changesSexOrRace: name === "gender" || swapsSexOrRace(swaps) } };
    }),
};
