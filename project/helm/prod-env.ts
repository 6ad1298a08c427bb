// Reads HELM's prod_env folder: its model deployments and credentials. Two of HELM's flags add more deployments.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Redacted from "effect/Redacted";
import * as Schema from "effect/Schema";
import type { InputError, Place } from "../../base/errors.ts";
import { readHocon } from "../../base/formats/hocon.ts";
import type { Environment } from "../../base/http/client.ts";
import { isObject } from "../../base/json.ts";
import { readTextFile } from "../../base/text-file.ts";
import { isFile, type UserFile, userFile, within } from "../../base/user-file.ts";
import { decodeYaml } from "../../base/yaml-file.ts";
import { Flag, mapOf, optional, Text } from "../../benchmarks/schema/fields.ts";
import type { StoredKey } from "../../models/model.ts";
import { confText, readConf } from "./conf-file.ts";

export interface ProdEnvFlags {
  readonly localPath?: string | undefined;
  readonly enableHuggingfaceModels?: readonly string[] | undefined;
  readonly enableLocalHuggingfaceModels?: readonly string[] | undefined;
}

export interface Deployment {
  readonly name: string;
  readonly model: string;
  readonly deprecated: boolean;
  /** The class's name, without its module. */
  readonly client: string;
  /** These may hold secrets, so they must never be shown. */
  readonly args: Readonly<Record<string, unknown>>;
  readonly place: Place;
}

export interface ProdEnv {
  readonly folder: UserFile;
  /** If two have the same name, the later one is used. */
  readonly deployments: readonly Deployment[];
  readonly credential: (...path: string[]) => StoredKey | undefined;
}

/** HELM's files have more keys, such as a tokenizer's name, which mean nothing here. */
export const OTHER_KEYS = mapOf(Schema.Unknown);

const ClientSpec = Schema.Struct({ class_name: Text, args: optional(OTHER_KEYS) }, OTHER_KEYS);
const DeploymentEntry = Schema.Struct(
  { name: Text, model_name: optional(Text), deprecated: optional(Flag), client_spec: optional(ClientSpec) },
  OTHER_KEYS,
);
const DeploymentsFile = Schema.Struct({ model_deployments: optional(Schema.Array(DeploymentEntry)) }, OTHER_KEYS);

const deploymentsIn = (file: UserFile): Effect.Effect<Deployment[], InputError> =>
  Effect.gen(function* () {
    if (!isFile(file.path)) return [];
    const { value, placeOf } = yield* decodeYaml(yield* readTextFile(file), DeploymentsFile);
    return (value.model_deployments ?? []).map(({ name, model_name, deprecated = false, client_spec }, index) => ({
      name,
      model: model_name ?? name,
      deprecated,
      client: client_spec?.class_name.split(".").at(-1) ?? "",
      args: client_spec?.args ?? {},
      place: placeOf("model_deployments", index),
    }));
  });

const fromFlags = (flags: ProdEnvFlags, cwd: string): Deployment[] => {
  const deployment = (flag: string, name: string, args: Deployment["args"]): Deployment => ({
    name,
    model: name,
    deprecated: false,
    client: "HuggingFaceClient",
    args,
    place: { file: flag },
  });
  return [
    ...(flags.enableHuggingfaceModels ?? []).map((name) => {
      const [repository, revision] = name.split(/@(.*)/);
      return deployment("--enable-huggingface-models", name, { pretrained_model_name_or_path: repository, revision });
    }),
    ...(flags.enableLocalHuggingfaceModels ?? []).map((path) =>
      deployment("--enable-local-huggingface-models", `huggingface/${basename(path)}`, {
        pretrained_model_name_or_path: resolve(cwd, path),
      }),
    ),
  ];
};

const credentialsIn = (
  file: UserFile,
  cwd: string,
  env: Environment,
): Effect.Effect<ProdEnv["credential"], InputError> =>
  Effect.gen(function* () {
    const { HELM_CREDENTIALS: inline } = env;
    if (!inline && !isFile(file.path)) return () => undefined;
    const shown = inline ? "HELM_CREDENTIALS" : file.shown;
    const { value } = yield* inline ? readHocon(confText(shown, inline, cwd), env) : readConf(file, cwd, env);
    return (...path: string[]): StoredKey | undefined => {
      const found = path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
      const text = typeof found === "string" || typeof found === "number" ? String(found).trim() : "";
      return text === "" ? undefined : { secret: Redacted.make(text), source: `${path.join(".")} of ${shown}` };
    };
  });

/**
 * A missing --local-path is not an error, since HELM would create the folder. It gets a warning, because a mistyped
 * path could send a private deployment's calls to the public provider.
 */
export const absenceNotes = ({ folder }: ProdEnv, { localPath }: ProdEnvFlags): string[] =>
  localPath === undefined || existsSync(folder.path)
    ? []
    : [`--local-path: there is no folder ${folder.shown}, so no deployment, key or judge is read from it.`];

export const loadProdEnv = (
  { cwd, root, env }: { readonly cwd: string; readonly root: string; readonly env: Environment },
  flags: ProdEnvFlags,
): Effect.Effect<ProdEnv, InputError> =>
  Effect.gen(function* () {
    const usual = join(existsSync(join(cwd, "prod_env")) ? cwd : root, "prod_env");
    const folder = userFile(resolve(cwd, flags.localPath ?? usual), cwd);
    return {
      folder,
      deployments: [...(yield* deploymentsIn(within(folder, "model_deployments.yaml"))), ...fromFlags(flags, cwd)],
      credential: yield* credentialsIn(within(folder, "credentials.conf"), cwd, env),
    };
  });
