// Finds a jury's judges among the project's models, and chooses the judges for a jury that lists none, as is the case
// throughout the catalog.
import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { readTextFile } from "../base/text-file.ts";
import { isFile, type UserFile, userFile, within } from "../base/user-file.ts";
import { type Warnings, warn } from "../base/warnings.ts";
import { decodeYaml } from "../base/yaml-file.ts";
import { listOf, optional, Text } from "../benchmarks/schema/fields.ts";
import type { Model } from "../models/model.ts";
import { builtInModels } from "../models/transports/built-in.ts";
import { checkServes, nameForModel } from "./helm/models.ts";
import { OTHER_KEYS } from "./helm/prod-env.ts";
import { findModel, type Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";

/** One judge in HELM's judges.yaml. Its `name` there is only a label, so it is not read. */
const JudgeEntry = Schema.Struct({ model: optional(Text), model_deployment: optional(Text) }, OTHER_KEYS);
const JudgesFile = Schema.Struct({ judges: listOf(JudgeEntry, "a list of one or more judges") }, OTHER_KEYS);

const judgesIn = (project: Project, file: UserFile): Effect.Effect<string[], InputError, Warnings> =>
  Effect.gen(function* () {
    const { value, placeOf } = yield* decodeYaml(yield* readTextFile(file), JudgesFile);
    return yield* Effect.forEach(value.judges, ({ model, model_deployment: deployment }, index) =>
      Effect.gen(function* () {
        const place = placeOf("judges", index);
        const name = deployment ?? (model && nameForModel(project, model));
        if (!name) return yield* inputError(place, "the judge names no model.", 'Add "model" or "model_deployment".');
        yield* checkServes(project, { deployment: name, model, isJudge: true }, place);
        return (yield* findModel(project, name, place)).name;
      }),
    );
  });

/** `juryConfig` is the path that an entry gives as `jury_config_path`. */
export const defaultJudges = (
  project: Project,
  juryConfig: string | undefined,
  place: Place,
): Effect.Effect<readonly string[], InputError, Warnings> => {
  const { file, cwd, prodEnv, needsJudges } = project;
  if (!needsJudges) return Effect.succeed(builtInModels.map(({ name }) => name));
  if (juryConfig !== undefined) return judgesIn(project, userFile(juryConfig, cwd));
  if (file?.value.judges)
    return Effect.forEach(file.value.judges, (name, index) =>
      Effect.map(findModel(project, nameForModel(project, name), file.placeOf("judges", index)), (judge) => judge.name),
    );
  const usual = within(prodEnv.folder, "judges.yaml");
  if (isFile(usual.path)) return judgesIn(project, usual);
  return inputError(
    place,
    'jury_score has no "judges".',
    `HELM's default judges are private to Stanford, so choose your own: write "judges: [openai/gpt-4o]" or the like in ${PROJECT_FILE}, list them in ${usual.shown}, or add jury_config_path=FILE to the entry.`,
  );
};

/** For a job that calls no model, a judge that can't be found is only a warning, and a placeholder stands in for it. */
export const findJudge = (project: Project, name: string, place: Place): Effect.Effect<Model, InputError, Warnings> =>
  Effect.catchIf(
    findModel(project, name, place),
    () => !project.needsJudges,
    (error) =>
      Effect.as(warn(error.message), {
        name,
        api: "built-in",
        wireName: name,
        endpoint: { built_in: name },
        extraBody: {},
        allowPrivate: true,
      } satisfies Model),
  );
