// `--add-model`: repeats the selected benchmarks on more models, with the same arguments, samples, trials and metrics.
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { sortedEntries } from "../base/collections.ts";
import type { InputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { identityOf } from "../benchmarks/locate.ts";
import { nameForModel } from "./helm/models.ts";
import { findModel, type Project } from "./project.ts";
import type { SelectedRun } from "./selection.ts";

/** Runs with the same key would have the same name on one model. */
const keyOf = (run: SelectedRun): string =>
  JSON.stringify([identityOf(run.file), sortedEntries(run.arguments), run.maxInstances]);

export const withAddedModels = (
  project: Project,
  selected: readonly SelectedRun[],
  names: readonly string[] = [],
): Effect.Effect<SelectedRun[], InputError, Warnings> =>
  Effect.gen(function* () {
    const runs = [...selected];
    for (const name of names) {
      const model = yield* findModel(project, nameForModel(project, name), { file: "--add-model" });
      for (const alike of Object.values(Arr.groupBy(runs, keyOf))) {
        if (alike.some((run) => run.model.name === model.name)) continue;
        // The other models may each have other metrics, and the added one should be comparable with all of them.
        const addedMetrics = Arr.dedupeWith(
          alike.flatMap((run) => run.addedMetrics),
          (a, b) => a.name === b.name,
        );
        // Attached scores were given to another model's replies.
        runs.push({ ...alike[0], model, addedMetrics, attached: [], isAdded: true });
      }
    }
    return runs;
  });
