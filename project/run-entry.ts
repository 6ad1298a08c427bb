// Parses a run entry, and works out which models it runs on. The syntax is HELM's, `name:key=value,…`, where the name
// is a benchmark's name or the path of its file.
import * as Either from "effect/Either";
import { type InputError, inputError, type Place } from "../base/errors.ts";
import { nearest, quoted } from "../base/wording.ts";
import { isModelGroup } from "./helm/groups.ts";
import { checkServes, deploymentBehind, nameForModel } from "./helm/models.ts";
import type { Project } from "./project.ts";

/** HELM's name for any benchmark that is defined in a file. The argument `config_path` gives the file. */
const CONFIGURABLE = "medhelm_configurable_benchmark";

export interface RunEntry {
  /** The benchmark's name, or the path of its file. */
  readonly path: string;
  readonly model: string | undefined;
  readonly deployment: string | undefined;
  readonly maxInstances: number | undefined;
  readonly juryConfig: string | undefined;
  /** All other arguments. They are checked against the benchmark later. */
  readonly arguments: Readonly<Record<string, string>>;
}

export const parseRunEntry = (text: string, place: Place): Either.Either<RunEntry, InputError> => {
  const fail = (problem: string, fix: string): Either.Either<never, InputError> =>
    Either.left(inputError(place, problem, fix));
  // A path or a model's name may have colons too, so the name ends at the first colon that an argument follows.
  const colon = text.search(/:(?=\s*\w+\s*=)|:$/);
  const name = colon === -1 ? text : text.slice(0, colon);
  const given = new Map<string, string>();
  const pairs = colon === -1 ? [] : text.slice(colon + 1).split(",");
  for (const pair of pairs.filter(Boolean)) {
    const [, key, value] = /^\s*(\w+)\s*=\s*(.*\S)\s*$/s.exec(pair) ?? [];
    if (key === undefined || value === undefined)
      return fail(`${quoted(pair)} is not key=value.`, "Write an entry like triage.yaml:model=local/llama");
    if (given.has(key)) return fail(`${quoted(key)} is given twice.`, "Write an entry for each value.");
    given.set(key, value);
  }
  const {
    model,
    model_deployment: deployment,
    max_eval_instances: sampleSize,
    jury_config_path: juryConfig,
    ...rest
  } = Object.fromEntries(given);
  const { config_path, ...own } = rest;
  const path = name === CONFIGURABLE ? config_path : name;
  if (path === undefined) return fail(`${CONFIGURABLE} needs a benchmark file.`, "Add config_path=FILE.");
  if (sampleSize !== undefined && !/^[1-9]\d{0,14}$/.test(sampleSize))
    return fail('"max_eval_instances" must be a whole number, 1 or more.', "Correct the value.");
  return Either.right({
    path,
    model,
    deployment,
    juryConfig,
    maxInstances: sampleSize === undefined ? undefined : Number(sampleSize),
    arguments: name === CONFIGURABLE ? own : rest,
  });
};

export interface NamedModel {
  readonly model: string;
  readonly place: Place;
}

interface ChosenModel {
  readonly name: string;
  /** The names by which --models-to-run can select it. */
  readonly aliases: readonly string[];
  readonly place: Place;
}

const noModel = ({ path, model, arguments: given }: RunEntry, place: Place): InputError => {
  if (model !== undefined)
    return inputError(place, `model=${model} stands for many models.`, "Choose among them with --models-to-run.");
  const misspelt = Object.keys(given).find((name) => nearest(name, ["model"]));
  return misspelt === undefined
    ? inputError(place, "the entry names no model.", `Add one, like ${path}:model=baseline/random`)
    : inputError(place, `unknown argument ${quoted(misspelt)}.`, 'Did you mean "model"?');
};

/**
 * `models` are used if the entry names no model, or names one of HELM's model groups. If `only` is given, any model
 * that it doesn't list is left out.
 */
export const chosenModels = (
  project: Project,
  entry: RunEntry,
  { models, place }: { readonly models: readonly NamedModel[]; readonly place: Place },
  only: readonly string[] | undefined,
): Either.Either<ChosenModel[], InputError> =>
  Either.gen(function* () {
    const chosen = (name: string, asked: string | undefined, at: Place): ChosenModel[] => {
      const deployment = deploymentBehind(project, name);
      const aliases = [name, asked, deployment?.name, deployment?.model].filter((alias) => alias !== undefined);
      return only && !aliases.some((alias) => only.includes(alias)) ? [] : [{ name, aliases, place: at }];
    };
    const { deployment } = entry;
    const model =
      entry.model && isModelGroup(entry.model) && !project.models.has(entry.model) ? undefined : entry.model;
    if (deployment !== undefined) {
      const kept = chosen(deployment, model, place);
      if (kept.length > 0) yield* checkServes(project, { deployment, model, isJudge: false }, place);
      return kept;
    }
    const named = model === undefined ? models : [{ model, place }];
    if (named.length === 0) return yield* Either.left(noModel(entry, place));
    return named.flatMap((each) => chosen(nameForModel(project, each.model), each.model, each.place));
  });
