// Looks up HELM's model deployments, and translates one into a model entry and its stored API key.
import * as Either from "effect/Either";
import * as Redacted from "effect/Redacted";
import * as Schema from "effect/Schema";
import { type InputError, inputError } from "../../base/errors.ts";
import type { Environment } from "../../base/http/client.ts";
import { describeParseError } from "../../base/schema-issue.ts";
import { quoted } from "../../base/wording.ts";
import type { StoredKey } from "../../models/model.ts";
import { ModelEntry, PROJECT_FILE } from "../project-file.ts";
import { CLIENTS } from "./clients.ts";
import type { Deployment, ProdEnv } from "./prod-env.ts";

interface Context {
  readonly prodEnv: ProdEnv;
  readonly cwd: string;
  readonly env: Environment;
}

/**
 * The arguments that HELM also looks for in credentials.conf, under the host's name and this suffix, like
 * openaiBaseUrl.
 */
const SUFFIXES: Readonly<Record<string, string>> = {
  base_url: "BaseUrl",
  endpoint: "Endpoint",
  org_id: "OrgId",
  project_id: "ProjectId",
  location: "Location",
};

const hostOf = (name: string): string => name.split("/")[0] ?? name;

export const deploymentNamed = ({ deployments }: ProdEnv, name: string): Deployment | undefined =>
  deployments.findLast((deployment) => deployment.name === name);

/** As in HELM, a model's default deployment is its last one. A deprecated one is chosen only if it has no other. */
export const defaultDeployment = ({ deployments }: ProdEnv, model: string): Deployment | undefined => {
  const own = deployments.filter((deployment) => deployment.model === model);
  return own.findLast(({ deprecated }) => !deprecated) ?? own.at(-1);
};

export const storedSetting = ({ credential }: ProdEnv, name: string, argument: string): string | undefined => {
  const found = SUFFIXES[argument] && credential(hostOf(name) + SUFFIXES[argument]);
  return found ? Redacted.value(found.secret) : undefined;
};

export const storedKey = (prodEnv: ProdEnv, name: string): StoredKey | undefined => {
  const written = deploymentNamed(prodEnv, name)?.args.api_key;
  return typeof written === "string" && written.trim() !== ""
    ? { secret: Redacted.make(written.trim()), source: `the api_key of the deployment ${name}` }
    : (prodEnv.credential(`${hostOf(name)}ApiKey`) ?? prodEnv.credential("deployments", name));
};

export const entryOf = (
  { prodEnv, cwd, env }: Context,
  { name, model, client, args, place }: Deployment,
): Either.Either<ModelEntry, InputError> => {
  const declare = `Declare ${name} under "models" in ${PROJECT_FILE}, with its "api" and "base_url".`;
  const fail = (problem: string, fix = declare): Either.Either<never, InputError> =>
    Either.left(inputError(place, problem, fix));
  const translate = CLIENTS.get(client);
  if (!translate) return fail(`${name} uses the client ${quoted(client)}, which Titer has no protocol for.`);

  const read = new Set(["api_key"]);
  const value = (argument: string): unknown => {
    read.add(argument);
    return args[argument] ?? storedSetting(prodEnv, name, argument);
  };
  const text = (argument: string): string | undefined => value(argument)?.toString();
  const entry = translate({ model, engine: model.split("/")[1] ?? model, text, value, cwd, env });
  const unread = Object.keys(args).find((argument) => !read.has(argument) && args[argument] !== null);
  if (unread !== undefined)
    return fail(`${name} has the argument ${quoted(unread)}, which Titer can't apply, and which may change replies.`);
  if (entry.base_url !== undefined && !URL.canParse(entry.base_url))
    return fail(
      `${name} has no address that is a URL.`,
      `Give what ${client} needs (base_url, endpoint, or project_id and location) in "args" or credentials.conf.`,
    );
  return Either.mapLeft(Schema.decodeUnknownEither(ModelEntry)(entry), (error) =>
    inputError(place, `for ${name}, ${describeParseError(error).problem}`, 'Correct its "args".'),
  );
};
