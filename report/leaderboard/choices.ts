// What a project chooses for its leaderboard: the metric that stands for a benchmark, and the names shown for models.
import * as Effect from "effect/Effect";
import { sortedEntries } from "../../base/collections.ts";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { quoted, suggestion } from "../../base/wording.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import type { Choices } from "./aggregation.ts";
import { scaleOf } from "./scale.ts";

type PlaceOf = (...path: string[]) => Place;

export const chosenFor = (chosen: Readonly<Record<string, string>> = {}, name: string): string | undefined =>
  Object.hasOwn(chosen, name) ? chosen[name] : undefined;

/** Two names look the same to a reader if they differ only in case, spacing or invisible characters. */
const appearanceOf = (name: string): string =>
  name
    .normalize("NFKC")
    .replace(/[\s\p{C}\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase();

/** Finds the first choice that these results don't allow. `verify` applies the same rules to a stated leaderboard. */
export const choicesError = (
  { metrics, display_names }: Choices,
  manifests: readonly Manifest[],
  placeOf: PlaceOf = (): Place => ({}),
): InputError | undefined => {
  for (const [name, metric] of Object.entries(metrics)) {
    const own = manifests.filter(({ benchmark }) => benchmark.name === name);
    const known = [...new Set(own.flatMap(({ scores }) => Object.keys(scores)))];
    const place = placeOf("metrics", name);
    if (!known.includes(metric))
      return inputError(place, `no result of ${name} has the metric ${quoted(metric)}.`, suggestion(metric, known));
    if (own.some((manifest) => scaleOf(manifest, metric).sign === 0))
      return inputError(place, `${metric} can't rank models, as no value of it is better.`, "Choose another metric.");
  }
  const owners = new Map(manifests.map(({ model }) => [appearanceOf(model.name), model.name]));
  for (const [model, shown] of Object.entries(display_names)) {
    const place = placeOf("display_names", model);
    if (appearanceOf(shown) === "" || /\p{Cc}|\p{Bidi_Control}/u.test(shown))
      return inputError(place, `the display name of ${model} is not one line of visible text.`, "Type it again.");
    const owner = owners.get(appearanceOf(shown)) ?? model;
    if (owner !== model)
      return inputError(place, `${quoted(shown)} would name both ${owner} and ${model}.`, "Give each its own name.");
    owners.set(appearanceOf(shown), model);
  }
  return undefined;
};

/**
 * The project's choices that apply to these results, or undefined if none does. A benchmark or model with no result
 * gets only a warning, because it may belong to another suite or may not have been run yet.
 */
export const choicesFor = (
  stated: { readonly [Key in keyof Choices]?: Choices[Key] | undefined } | undefined,
  manifests: readonly Manifest[],
  placeOf: PlaceOf,
): Effect.Effect<Choices | undefined, InputError, Warnings> =>
  Effect.gen(function* () {
    const choices: Record<keyof Choices, Record<string, string>> = { metrics: {}, display_names: {} };
    for (const [key, subject] of [
      ["metrics", "benchmark"],
      ["display_names", "model"],
    ] as const) {
      const known = [...new Set(manifests.map((manifest) => manifest[subject].name))];
      for (const [name, value] of sortedEntries(stated?.[key] ?? {}))
        if (known.includes(name)) choices[key][name] = value;
        else
          yield* warn(
            `leaderboard.${key} names the ${subject} ${quoted(name)}, which has no result here. ${suggestion(name, known)}`,
          );
    }
    const error = choicesError(choices, manifests, placeOf);
    if (error) return yield* error;
    return Object.values(choices).some((chosen) => Object.keys(chosen).length > 0) ? choices : undefined;
  });
