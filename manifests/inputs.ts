// What went into a result, by name. The lock file stores these, and `diff` compares them.

import * as Rec from "effect/Record";
import { sortedEntries } from "../base/collections.ts";
import { digestOfJson } from "../cache/digest.ts";
import { labelOf } from "../models/participant.ts";
import type { CitedFile, CitedModel, CitedPlugin, Manifest } from "./manifest.ts";

export type ModelInputs = Omit<CitedModel, "served" | "outcomes" | "tokens">;

/** The part of a manifest that is known before any call. */
export interface Inputs
  extends Pick<Manifest, "benchmark" | "arguments" | "data" | "prompt" | "wording" | "plugins" | "sample" | "metrics"> {
  readonly model: ModelInputs;
  readonly simulated?: readonly (ModelInputs & { readonly speaker: string })[];
  readonly tools?: Inputs["simulated"];
  readonly moderator?: ModelInputs;
  readonly response_schema?: Manifest["response_schema"];
  readonly summac?: Manifest["summac"];
  readonly jury: (Omit<NonNullable<Manifest["jury"]>, "judges"> & { readonly judges: readonly ModelInputs[] }) | null;
}

export type NamedInputs = Readonly<Record<string, string>>;

export const showEndpoint = ({ endpoint }: Pick<ModelInputs, "endpoint">): string => {
  if ("revision" in endpoint) return `revision ${endpoint.revision}`;
  if ("weights" in endpoint) return `weights ${endpoint.weights}`;
  if ("column" in endpoint) return `the column ${endpoint.column}`;
  if ("application" in endpoint) {
    const { revision } = endpoint.application;
    return `${revision === undefined ? "" : `revision ${revision}, `}code ${digestOfJson(endpoint.application)}`;
  }
  return "base_url" in endpoint ? endpoint.base_url : endpoint.built_in;
};

export const showSample = ({ method, instances, rows }: Inputs["sample"]): string =>
  method === "all" ? `all ${rows} rows` : `${instances} of ${rows} rows, by the ${method} method`;

const showFile = ({ file, digest }: CitedFile): string => `${file} ${digest}`;

const modelInputs = (role: string, model: ModelInputs): [string, string][] => [
  [`${role} endpoint`, `${model.api} ${showEndpoint(model)}`],
  ...sortedEntries("application" in model.endpoint ? model.endpoint.application : {}).map(
    ([name, value]): [string, string] => [`${role} code ${name}`, value],
  ),
  ...sortedEntries(model.parameters).map(([name, value]): [string, string] => [
    `${role} parameter ${name}`,
    JSON.stringify(value),
  ]),
  ...sortedEntries(model.training ?? {}).map(([name, value]): [string, string] => [
    `${role} training ${name}`,
    String(value),
  ]),
  ...(model.headers === null ? [] : [[`${role} headers`, model.headers] as [string, string]]),
];

export const pluginFileName = ({ file }: CitedFile): string => `plug-in ${file}`;

const pluginInputs = ({ kind, name, files, packages }: CitedPlugin): [string, string][] => [
  ...files.map((file): [string, string] => [pluginFileName(file), file.digest]),
  ...(packages.length === 0 ? [] : [[`packages of the ${kind} ${name}`, packages.join(", ")] as [string, string]]),
];

export const namedInputs = ({
  benchmark,
  data,
  prompt,
  plugins = [],
  sample,
  model,
  jury,
  metrics,
  ...more
}: Inputs): NamedInputs => ({
  "benchmark file": showFile(benchmark),
  ...Rec.mapKeys(more.arguments ?? {}, (name) => `argument ${name}`),
  data: data.map(showFile).join(", "),
  "prompt template": showFile(prompt),
  ...(more.response_schema && { "response schema": showFile(more.response_schema) }),
  ...Object.fromEntries(plugins.flatMap(pluginInputs)),
  sample: showSample(sample),
  trials: String(sample.trials),
  model: model.name,
  ...Object.fromEntries(modelInputs("model", model)),
  ...Object.fromEntries(more.simulated?.flatMap((each) => modelInputs(`simulated ${each.speaker}`, each)) ?? []),
  ...Object.fromEntries(more.tools?.flatMap((each) => modelInputs(each.speaker, each)) ?? []),
  ...(jury && {
    "judge template": showFile(jury.prompt),
    "jury scale": jury.scale.join(" to "),
    "jury quorum": String(jury.quorum),
    ...Object.fromEntries(jury.judges.flatMap((judge) => modelInputs(labelOf({ role: "judge", model: judge }), judge))),
  }),
  ...(more.moderator && Object.fromEntries(modelInputs("moderator", more.moderator))),
  ...(more.summac && { "SummaC model": more.summac.model }),
  metrics: metrics.toSorted().join(", "),
});

export interface Difference {
  readonly name: string;
  /** Null where that side has no such thing. */
  readonly first: string | null;
  readonly second: string | null;
}

export const differences = (first: NamedInputs, second: NamedInputs): Difference[] =>
  [...new Set([...Object.keys(first), ...Object.keys(second)])]
    .map((name) => ({ name, first: first[name] ?? null, second: second[name] ?? null }))
    .filter((each) => each.first !== each.second);

/** The names of the inputs that differ. An application's endpoint is a digest of its code, so only the code is named. */
export const differingNames = (first: NamedInputs, second: NamedInputs): string[] => {
  const names = differences(first, second).map(({ name }) => name);
  const edited = names.filter((name) => name in first && name in second);
  const followsFromCode = (name: string): boolean =>
    name.endsWith(" endpoint") && edited.some((other) => other.startsWith(name.replace(/endpoint$/, "code ")));
  return names.filter((name) => !followsFromCode(name));
};
