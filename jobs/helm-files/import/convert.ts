// Converts one part of a HELM run to an ordinary benchmark: a definition, its rows, and its attached scores.

import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Rec from "effect/Record";
import { sortedEntries } from "../../../base/collections.ts";
import { type InputError, inputError } from "../../../base/errors.ts";
import { HELM_ID } from "../../../base/formats/columns.ts";
import type { JsonObject } from "../../../base/json.ts";
import { counted } from "../../../base/wording.ts";
import type { BenchmarkFile } from "../../../benchmarks/schema/benchmark-file.ts";
import { type Digest, digestOfJson } from "../../../cache/digest.ts";
import { FILES } from "../schemas.ts";
import { juryOf, type RecordedJury } from "./jury.ts";
import { type ImportedMetrics, importedMetrics, nameOf, SCORES_FILE } from "./metrics.ts";
import { namingOf } from "./naming.ts";
import type { InstanceTrials, RunPart } from "./parts.ts";
import { perturbationsOf, perturbedIn, type RecordedPerturbation } from "./perturbed.ts";
import type { HelmRun } from "./read-folder.ts";
import { rowsOf } from "./rows.ts";

const ROWS_FILE = "instances.jsonl";

export interface ConvertedRun {
  readonly file: BenchmarkFile;
  readonly arguments: Readonly<Record<string, string>>;
  /** The lines of each data file, by its name. */
  readonly data: Readonly<Record<string, readonly JsonObject[]>>;
  readonly jury: RecordedJury | undefined;
  readonly perturbations: readonly RecordedPerturbation[];
  /** A digest of the run's files and this part's arguments. It is the endpoint under which the replies are recorded. */
  readonly identity: Digest;
}

/**
 * Whether instances with equal prompts got different replies or verdicts. The ledger gives one reply for each prompt,
 * so such prompts have to be made distinct.
 */
const hasConflictingReplies = (byInstance: readonly InstanceTrials[]): boolean => {
  const seen = new Map<string, string>();
  return byInstance.some((trials) => {
    const outcome = digestOfJson(JSON.stringify(trials.map(({ reply, state }) => [reply, state.annotations])));
    const earlier = seen.get(trials[0].prompt) ?? outcome;
    seen.set(trials[0].prompt, earlier);
    return earlier !== outcome;
  });
};

const caveatsOf = (
  { spec, digests }: HelmRun,
  jury: RecordedJury | undefined,
  { entries, leftOut }: ImportedMetrics,
  isKeyedById: boolean,
  perturbedLeftOut: number,
): string[] => {
  const attached = entries.flatMap(({ name, attached: file }) => (file ? [name] : []));
  const { model, model_deployment = model } = spec.adapter_spec;
  return [
    `Imported from HELM's files (${FILES.states} ${digests[FILES.states]}), which name the deployment ${model_deployment}. No model was called here. Not known: the data's revision, the rows outside HELM's sample, HELM's release, the server, its protocol and the bytes sent to it.`,
    jury &&
      `The verdicts are as HELM parsed them, and the judges are known only by their labels. The judges' template is a stand-in. An instance needs ${counted(jury.quorum, "valid verdict")} on a scale of ${jury.scale.join(" to ")}, or else is missing.`,
    attached.length > 0 && `As HELM recorded them, and not computed again: ${attached.join(", ")}.`,
    leftOut.length > 0 &&
      `HELM's figures that have no value per instance, and so no score here: ${leftOut.map((figure) => figure.join(" ")).join(", ")}.`,
    perturbedLeftOut > 0 &&
      `Left out: ${counted(perturbedLeftOut, "perturbed instance")} that can't be scored here beside an original.`,
    isKeyedById &&
      "Equal prompts had different replies or verdicts, so each prompt here starts with its instance's id, which HELM's did not.",
  ].filter((caveat) => typeof caveat === "string");
};

export const convert = (
  run: HelmRun,
  part: RunPart,
  isOwnPrivate: (name: string) => boolean,
  perturbations: readonly RecordedPerturbation[] = perturbationsOf(part),
): Effect.Effect<ConvertedRun, InputError> => {
  const { name, isRestricted, mainMetric, ...naming } = namingOf(run);
  const given = Object.fromEntries(sortedEntries({ ...naming.arguments, ...part.arguments }));
  const jury = juryOf(run, part);
  const rows = rowsOf(run, part, jury, perturbations);
  const changed = perturbations.flatMap(perturbedIn);
  const isKeyedById = hasConflictingReplies([...part.byInstance, ...changed]);
  const completions = part.byInstance
    .flat()
    .reduce((most, { reply }) => Math.max(most, 1 + (reply?.others?.length ?? 0)), 1);
  const metrics = importedMetrics(run, part, { ...rows, hasInput: rows.hasInput && !isKeyedById }, jury, completions);
  const entries = metrics.entries.toSorted(
    (a, b) => Number(nameOf(b) === mainMetric) - Number(nameOf(a) === mainMetric),
  );
  if (!Arr.isNonEmptyArray(entries))
    return inputError(
      { file: run.folder.shown },
      "it has no metric that Titer can compute, and no values to attach.",
      `Add its ${FILES.instanceStats}.`,
    );
  // Perturbed instances are scored with the main metric, so Titer has to be able to compute it.
  if (entries[0].attached && perturbations.length > 0) return convert(run, part, isOwnPrivate, []);
  const { max_tokens, temperature } = part.byInstance[0][0].state.request;
  const split = part.split === "valid" ? "validation" : part.split;
  return Effect.succeed({
    file: {
      name,
      ...((isRestricted || isOwnPrivate(name)) && { access: "private" }),
      arguments: Rec.map(given, (value) => ({ values: [value] as const })),
      prompt_source: "HELM's recorded requests",
      caveats: caveatsOf(run, jury, metrics, isKeyedById, part.perturbed.flat().length - changed.length),
      source: { path: ROWS_FILE, split },
      split,
      ...rows.keys,
      ...(isKeyedById && { prompt: `{${HELM_ID}}\n${rows.keys.prompt}` }),
      max_tokens: Math.max(1, max_tokens),
      temperature,
      completions,
      metrics: entries,
    },
    arguments: given,
    data: { [ROWS_FILE]: rows.rows, [SCORES_FILE]: metrics.scores },
    jury,
    perturbations,
    identity: digestOfJson({ files: run.digests, part: given }),
  });
};
