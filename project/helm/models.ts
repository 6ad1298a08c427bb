// Finds a model by name in titer.yaml and HELM's prod_env together. A name always means the same endpoint, whether it
// was given as a model, a deployment or a judge.
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "../../base/errors.ts";
import type { Model } from "../../models/model.ts";
import { builtInModels } from "../../models/transports/built-in.ts";
import { declaredModel, takesDefaults } from "../declared-model.ts";
import type { Project } from "../project.ts";
import type { ModelEntry } from "../project-file.ts";
import { impliedBy } from "../providers.ts";
import { defaultDeployment, deploymentNamed, entryOf, storedKey, storedSetting } from "./deployment.ts";
import type { Deployment } from "./prod-env.ts";

type ModelSources = Pick<Project, "prodEnv" | "file" | "root" | "cwd" | "env">;
type ModelOrError = Either.Either<Model, InputError>;

const writtenFor = ({ file }: ModelSources, name: string): ModelEntry | undefined =>
  Object.entries(file?.value.models ?? {}).find(([key]) => key === name)?.[1];

/** Whether an entry says itself how to reach the model. Any other only adds to what prod_env or its name says. */
export const standsAlone = (entry: ModelEntry | undefined): boolean => (entry?.api ?? entry?.base_url) !== undefined;

/** Whether a model is fully defined without prod_env. */
const ignoresProdEnv = (sources: ModelSources, name: string): boolean =>
  standsAlone(writtenFor(sources, name)) || builtInModels.some((model) => model.name === name);

/** The deployment that a model's name refers to, if it refers to one. */
export const deploymentBehind = (sources: ModelSources, name: string): Deployment | undefined => {
  if (ignoresProdEnv(sources, name)) return undefined;
  const { prodEnv, env } = sources;
  return deploymentNamed(prodEnv, name) ?? (impliedBy(name, env) ? undefined : defaultDeployment(prodEnv, name));
};

/**
 * The name under which to run HELM's `model=NAME`. It is the name of the model's default deployment if NAME by itself
 * would reach another endpoint.
 */
export const nameForModel = (sources: ModelSources, model: string): string => {
  const usual = ignoresProdEnv(sources, model) ? undefined : defaultDeployment(sources.prodEnv, model);
  return usual && deploymentBehind(sources, model)?.name !== usual.name ? usual.name : model;
};

/** Adds the API key that prod_env holds, unless the model's entry says where its key comes from. */
const withStoredKey = (
  { prodEnv }: ModelSources,
  deploymentName: string,
  written: ModelEntry,
  found: ModelOrError,
): ModelOrError =>
  Either.map(found, (model) => {
    const key = written.api_key_env || model.connection?.keyCommand ? undefined : storedKey(prodEnv, deploymentName);
    return key && model.connection ? { ...model, connection: { ...model.connection, storedKey: key } } : model;
  });

/** The model with this name, or `undefined` if nothing declares it and the name implies none. */
export const modelNamed = (sources: ModelSources, name: string, place: Place): ModelOrError | undefined => {
  const { file, root, env, prodEnv } = sources;
  const deployment = deploymentBehind(sources, name);
  const deploymentName = deployment?.name ?? name;
  const written = { ...writtenFor(sources, deploymentName), ...writtenFor(sources, name) };
  const placeOf = (...path: string[]): Place => {
    const [key] = path;
    const owner = [name, deploymentName].find((each) => {
      const entry = writtenFor(sources, each);
      return entry && (!deployment || (key !== undefined && key in entry));
    });
    return (owner && file?.placeOf("models", owner, ...path)) || (deployment?.place ?? place);
  };
  const declare = (entry: ModelEntry, as = name, variables = env): ModelOrError =>
    declaredModel({ name: as, entry, root, placeOf, env: variables });

  if (standsAlone(written) && (deployment || !takesDefaults({ name, entry: written, env })))
    return Either.map(declare(written, deploymentName), (model) => ({ ...model, name }));
  if (deployment) {
    const found = Either.flatMap(entryOf(sources, deployment), ({ api_key_env, api_key_command, ...entry }) =>
      declare({
        ...entry,
        ...(!written.api_key_env &&
          !written.api_key_command &&
          (api_key_command ? { api_key_command } : api_key_env && { api_key_env })),
        ...written,
        ...(entry.extra_body && { extra_body: { ...entry.extra_body, ...written.extra_body } }),
      }),
    );
    return withStoredKey(sources, deploymentName, written, found);
  }
  if (!impliedBy(name, env)) return writtenFor(sources, name) && declare(written);
  const url = name.startsWith("openai/") ? storedSetting(prodEnv, name, "base_url") : undefined;
  return withStoredKey(sources, name, written, declare(written, name, url ? { ...env, OPENAI_BASE_URL: url } : env));
};

/**
 * Checks that a deployment serves the model that is named with it. HELM lets a judge's two differ, so for a judge it
 * is an error only if a different model name would then be sent.
 */
export const checkServes = (
  sources: ModelSources,
  { deployment: name, model, isJudge }: { deployment: string; model: string | undefined; isJudge: boolean },
  place: Place,
): Either.Either<void, InputError> => {
  const deployment = deploymentBehind(sources, name);
  if (!deployment || model === undefined || model === deployment.model || ignoresProdEnv(sources, deployment.name))
    return Either.void;
  const sent = (each: Deployment): string | undefined => Either.getOrUndefined(entryOf(sources, each))?.model;
  return isJudge && sent(deployment) === sent({ ...deployment, model })
    ? Either.void
    : Either.left(
        inputError(
          place,
          `the deployment ${name} serves ${deployment.model}, not ${model}.`,
          "Name that model, or another deployment.",
        ),
      );
};
