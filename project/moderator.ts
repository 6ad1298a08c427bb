// The model that rates toxicity, for a run that asks for it.
import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import { MODERATIONS, type Model } from "../models/model.ts";
import { toxicity } from "../stages/metric/built-in/toxicity.ts";
import { findModel, type Project } from "./project.ts";

export const moderatorFor = (
  project: Project,
  metrics: readonly string[],
): Effect.Effect<Model | undefined, InputError, Warnings> =>
  Effect.gen(function* () {
    const { file } = project;
    const name = file?.value.moderator;
    if (!file || name === undefined || !metrics.some((metric) => toxicity.metrics.includes(metric))) return undefined;
    const place = file.placeOf("moderator");
    const model = yield* findModel(project, name, place);
    return model.api === MODERATIONS
      ? model
      : yield* inputError(place, `${name} (${model.api}) is no moderator.`, `Name a model with "api: ${MODERATIONS}".`);
  });
