// Finds the project that a command runs in, and reads its file.
import { dirname, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import type { Environment } from "../base/http/client.ts";
import { readTextFile } from "../base/text-file.ts";
import { isFile, type UserFile, userFile, within } from "../base/user-file.ts";
import type { Warnings } from "../base/warnings.ts";
import { didYouMean, quoted } from "../base/wording.ts";
import { decodeYaml, type YamlFile } from "../base/yaml-file.ts";
import { type Plugins, pluginsIn } from "../benchmarks/plugins/plugins.ts";
import { pinWeights } from "../models/local/weights.ts";
import type { Model } from "../models/model.ts";
import { builtInModels } from "../models/transports/built-in.ts";
import type { Source } from "../stages/download/source.ts";
import { modelNamed, standsAlone } from "./helm/models.ts";
import { loadProdEnv, type ProdEnv, type ProdEnvFlags } from "./helm/prod-env.ts";
import { PROJECT_FILE, ProjectFile } from "./project-file.ts";
import { PREFIXES } from "./providers.ts";
import { isPythonModule, type Python, type PythonFlags, pythonOf } from "./python.ts";

export interface Project {
  readonly cwd: string;
  /** The project file's folder, or the working folder if there is no such file. */
  readonly root: string;
  readonly store: string;
  readonly results: UserFile;
  readonly lock: UserFile;
  readonly file: YamlFile<ProjectFile> | undefined;
  readonly models: ReadonlyMap<string, Model>;
  readonly prodEnv: ProdEnv;
  readonly plugins: Plugins;
  readonly python: Python;
  /** The bytes of a small source, from the store if it has them. */
  readonly fetch: (source: Source) => Effect.Effect<Buffer, InputError, Warnings>;
  readonly env: Environment;
  /** Whether finding a model may fetch its weights. */
  readonly mayDownload: boolean;
  /** False for a job that calls no model. */
  readonly needsJudges: boolean;
}

/** The nearest folder at or above this one that has a project file. */
const rootAbove = (folder: string): string | undefined => {
  if (isFile(join(folder, PROJECT_FILE))) return folder;
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder));
};

export const loadProject = (
  cwd: string,
  env: Environment,
  flags: ProdEnvFlags & PythonFlags = {},
): Effect.Effect<Omit<Project, "fetch">, InputError> =>
  Effect.gen(function* () {
    const found = rootAbove(cwd);
    const root = found ?? cwd;
    const file =
      found === undefined
        ? undefined
        : yield* decodeYaml(yield* readTextFile(userFile(join(root, PROJECT_FILE), cwd)), ProjectFile);
    if (flags.plugins?.length && (flags.python ?? file?.value.python) === undefined)
      return yield* inputError(
        { file: "--plugins" },
        "these are Python modules, and no interpreter is named.",
        `Give --python, or "python" in ${PROJECT_FILE}, one that has crfm-helm or medhelm.`,
      );
    const prodEnv = yield* loadProdEnv({ cwd, root, env }, flags);
    const written = new Map(Object.entries(file?.value.models ?? {}));
    const models = new Map(builtInModels.map((model) => [model.name, model]));
    for (const name of new Set([...written.keys(), ...prodEnv.deployments.map((deployment) => deployment.name)])) {
      const found = modelNamed({ prodEnv, file, root, cwd, env }, name, {});
      // If a model depends on prod_env, an error in it is reported only when it is used, since that folder often
      // lists many models that this project never runs.
      if (found && (Either.isRight(found) || standsAlone(written.get(name)))) models.set(name, yield* found);
    }
    return {
      cwd,
      root,
      store: env.TITER_STORE ? resolve(cwd, env.TITER_STORE) : join(root, ".titer"),
      results: userFile(join(root, "results"), cwd),
      lock: userFile(join(root, "titer.lock"), cwd),
      file,
      env,
      plugins: yield* pluginsIn(
        { root, cwd },
        (file?.value.plugins ?? []).flatMap((pattern, index) =>
          isPythonModule(pattern) ? [] : { pattern, place: file?.placeOf("plugins", index) ?? {} },
        ),
      ),
      python: pythonOf(file?.value, { root, cwd }, flags),
      mayDownload: false,
      needsJudges: true,
      models,
      prodEnv,
    };
  });

export const suiteOf = ({ file }: Project, asked: string | undefined): string =>
  asked ?? file?.value.suite ?? "default";

export const findModel = (project: Project, name: string, place: Place): Effect.Effect<Model, InputError, Warnings> =>
  Effect.gen(function* () {
    const { models, prodEnv, env, mayDownload } = project;
    const declared = models.get(name);
    const found = declared ? Either.right(declared) : modelNamed(project, name, place);
    if (found) {
      const model = yield* found;
      if (model.declaredApplication === undefined) return yield* pinWeights(model, env, mayDownload);
      const { withIdentity } = yield* Effect.promise(() => import("./application-identity.ts"));
      return yield* withIdentity(project, model, model.declaredApplication);
    }
    const known = [...new Set([...models.keys(), ...prodEnv.deployments.map(({ model }) => model)])];
    const choices = [...known, ...PREFIXES.map((prefix) => `${prefix}/…`)].join(", ");
    return yield* inputError(
      place,
      `there is no model ${quoted(name)}.`,
      didYouMean(name, known) ??
        `Add it under "models" in ${PROJECT_FILE} or to ${within(prodEnv.folder, "model_deployments.yaml").shown}, or use one of: ${choices}.`,
    );
  });
