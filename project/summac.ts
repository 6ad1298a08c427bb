// Sets up SummaC for a run that asks for it: the project's interpreter, and the NLI model.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import { attempt } from "../base/attempt.ts";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { isFile, unreadable, userFile } from "../base/user-file.ts";
import { digestOfJson } from "../cache/digest.ts";
import { rememberedDigest } from "../models/local/model-files.ts";
import { SUMMAC_MODEL, type Summac } from "../stages/metric/summac.ts";
import type { Project } from "./project.ts";
import { PROJECT_FILE } from "./project-file.ts";

/** A folder is cited by its files, so that other weights under the same name never reuse a value. */
const citedFolder = (folder: string, { cwd, env }: Project): Effect.Effect<string, InputError> =>
  attempt(
    () => {
      const names = readdirSync(folder).filter((name) => !name.startsWith(".") && isFile(join(folder, name)));
      const files = names.sort().map((name) => [name, rememberedDigest(join(folder, name), env)]);
      return `${basename(folder)} ${digestOfJson(files)}`;
    },
    (cause) => unreadable(userFile(folder, cwd), cause),
  );

export const summacFor = (project: Project, place: Place): Effect.Effect<Summac, InputError> =>
  Effect.gen(function* () {
    const { root, file, python } = project;
    const { interpreter, onlyLooks, flags } = python;
    if (interpreter === undefined && !onlyLooks)
      return yield* inputError(
        place,
        "Titer can't compute summac without Python.",
        `Give --python, or "python" in ${PROJECT_FILE}, an interpreter that has crfm-helm or medhelm.`,
      );
    const named = file?.value.summac_model ?? SUMMAC_MODEL;
    const folder = existsSync(resolve(root, named)) ? resolve(root, named) : undefined;
    const env = { ...project.env, ...(flags.offline && { HF_HUB_OFFLINE: "1" }) };
    return {
      model: folder === undefined ? named : yield* citedFolder(folder, project),
      runner: interpreter === undefined ? undefined : { interpreter, model: folder ?? named, cwd: root, env },
    };
  });
