// Checks an entry against its benchmark, where HELM would have read the two differently.
import * as Effect from "effect/Effect";
import { type InputError, inputError, showPlace } from "../../base/input-error.ts";
import { type Notes, warn } from "../../base/notes.ts";
import { readDefinition } from "../../benchmarks/benchmark.ts";
import { JURY_SCORE } from "../../stages/metric/jury.ts";
import type { Project } from "../project.ts";
import type { Selected } from "../selection.ts";
import { refuseExpanders } from "./expanders.ts";
import { checkServes } from "./models.ts";

export const checkHelmArguments = (
  project: Project,
  { file, place, juryConfig, arguments: given }: Selected,
): Effect.Effect<void, InputError, Notes> =>
  Effect.gen(function* () {
    const entry = "entry" in file ? file.entry : undefined;
    if (entry) return yield* refuseExpanders(Object.keys(given), Object.keys(entry.arguments ?? {}), place);

    const { value, placeOf } = yield* readDefinition(file);
    yield* refuseExpanders(Object.keys(given), Object.keys(value.arguments ?? {}), place);
    const index = value.metrics?.findIndex(({ name }) => name === JURY_SCORE) ?? -1;
    const judges = value.metrics?.[index]?.judges ?? [];
    if (juryConfig !== undefined && judges.length > 0)
      return yield* inputError(place, `${file.shown} lists its own judges.`, "Remove them, or jury_config_path.");
    if (juryConfig !== undefined && index === -1)
      yield* warn(`${showPlace(place)}: ${value.name} has no jury, so jury_config_path is not read.`);
    for (const [seat, { name, model_name }] of project.needsJudges ? judges.entries() : [])
      yield* checkServes(
        project,
        { deployment: name, model: model_name, isJudge: true },
        placeOf("metrics", index, "judges", seat),
      );
  });
