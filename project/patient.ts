// Finds the model that plays a dialogue's patient, or another of its simulated participants.
import * as Effect from "effect/Effect";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { Warnings } from "../base/warnings.ts";
import type { Model } from "../models/model.ts";
import { builtInModels } from "../models/transports/built-in.ts";
import { nameForModel } from "./helm/models.ts";
import { findJudge } from "./judges.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";

/** Without a `name`, it is the project file's `patient`. A job that calls no model can do without one. */
export const findSimulated = (
  project: Project,
  name: string | undefined,
  place: Place,
): Effect.Effect<Model, InputError, Warnings> => {
  const { file, needsJudges } = project;
  if (name !== undefined) return findJudge(project, nameForModel(project, name), place);
  if (file?.value.patient) return findSimulated(project, file.value.patient, file.placeOf("patient"));
  if (!needsJudges) return Effect.succeed(builtInModels[0] as Model);
  return inputError(
    place,
    "no model plays the patient.",
    `Write "patient: local/llama" or the like in ${PROJECT_FILE}, or add patient=MODEL to the entry.`,
  );
};
