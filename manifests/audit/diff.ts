// Finds what differs between two results: their inputs, their rows, and the instances whose values changed.

import { structuredPatch } from "diff";
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import { readTextFile } from "../../base/text-file.ts";
import { allSound, type Blobs, pathOfBlob } from "../../cache/blobs.ts";
import { shortId } from "../../cache/digest.ts";
import { nodesOf, servedModelsOf, sourcesOf } from "../cited.ts";
import { correctionBetween } from "../corrections.ts";
import { type Difference, differences, type NamedInputs, namedInputs, pluginFileName } from "../inputs.ts";
import type { CitedFile, Manifest } from "../manifest.ts";
import type { ManifestFile } from "../manifest-file.ts";
import { type AuditError, mapOutput } from "./outputs.ts";
import { matchRows, pairByIdField, type RowMatch, rowDigestsOf } from "./row-matching.ts";
import { instanceValue, valuesOf } from "./values.ts";

export interface MetricChange {
  readonly metric: string;
  /** Null if that result has no value. */
  readonly first: number | null;
  readonly second: number | null;
}

/** An instance whose values changed. `first` and `second` are its ids in the two results. */
export interface ChangedInstance {
  readonly first: string;
  readonly second: string;
  readonly values: readonly MetricChange[];
}

/** `rows`, `instances` and each `patch` are null if the store lacks the files that they are computed from. */
export interface Diff {
  readonly first: { readonly manifest: string; readonly name: string };
  readonly second: Diff["first"];
  readonly inputs: readonly (Difference & { readonly patch: string | null })[];
  /** Says so if a score moved because the later release corrected a reading. */
  readonly correction: string | null;
  /** The steps whose outputs differ. */
  readonly steps: readonly string[];
  readonly scores: readonly MetricChange[];
  readonly rows: Omit<RowMatch, "pairs"> | null;
  readonly instances: { readonly compared: number; readonly moved: readonly ChangedInstance[] } | null;
}

export const comparedInputs = (manifest: Manifest): NamedInputs => ({
  ...namedInputs(manifest),
  ...(manifest.model.salt !== undefined && { salt: manifest.model.salt }),
  "served model": servedModelsOf(manifest.model) || "not reported",
  release: `Titer ${manifest.titer.version}, code ${shortId(manifest.titer.code)}`,
});

/** Limits the time spent on a diff of two long files that have nothing in common. */
const MAX_EDITS = 5000;

const patchOf = (files: readonly CitedFile[]): Effect.Effect<string | null, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    if (files.length !== 2 || !(yield* allSound(files))) return null;
    const [first, second] = yield* Effect.forEach(files, (cited) =>
      Effect.flatMap(pathOfBlob(cited), (path) => readTextFile({ path, shown: cited.file })),
    );
    const patch = structuredPatch("", "", first?.text ?? "", second?.text ?? "", "", "", {
      context: 2,
      maxEditLength: MAX_EDITS,
    });
    const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ]);
    return hunks?.join("\n") ?? null;
  });

const matchStoredRows = (a: Manifest, b: Manifest): Effect.Effect<RowMatch | undefined, AuditError, Blobs> =>
  Effect.gen(function* () {
    const [[one], [other]] = [nodesOf(a, "instances"), nodesOf(b, "instances")];
    if (!one || !other || !(yield* allSound([one.output, other.output]))) return undefined;
    return matchRows(
      yield* mapOutput(a, one, "instances", rowDigestsOf),
      yield* mapOutput(b, other, "instances", rowDigestsOf),
      yield* pairByIdField({ manifest: a, node: one }, { manifest: b, node: other }),
    );
  });

const changedInstances = (
  a: Manifest,
  b: Manifest,
  partnerOf: (id: string) => string | undefined,
): Effect.Effect<Diff["instances"], AuditError, Blobs> =>
  Effect.gen(function* () {
    if (!(yield* allSound([a, b].flatMap((manifest) => nodesOf(manifest, "values").map(({ output }) => output)))))
      return null;
    const [before, after] = [yield* valuesOf(a), yield* valuesOf(b)];
    const metrics = a.metrics.filter((metric) => b.metrics.includes(metric));
    const compared = [...before].flatMap(([first, trials]): ChangedInstance[] => {
      const second = partnerOf(first);
      const others = second === undefined ? undefined : after.get(second);
      if (second === undefined || others === undefined) return [];
      const values = metrics.map((metric) => ({
        metric,
        first: instanceValue(trials, metric),
        second: instanceValue(others, metric),
      }));
      return [{ first, second, values: values.filter((value) => value.first !== value.second) }];
    });
    return { compared: compared.length, moved: compared.filter(({ values }) => values.length > 0) };
  });

export const changedSteps = (a: Manifest, b: Manifest): string[] => {
  // The request node's label contains the model's name, so a fixed name is used to pair it across two models.
  const outputsOf = ({ nodes }: Manifest): NamedInputs =>
    Object.fromEntries(nodes.map(({ node, stage, output }) => [stage === "request" ? "replies" : node, output.digest]));
  return differences(outputsOf(a), outputsOf(b)).map(({ name }) => name);
};

export const diffResults = (
  first: ManifestFile,
  second: ManifestFile,
): Effect.Effect<Diff, AuditError | InputError, Blobs> =>
  Effect.gen(function* () {
    const [a, b] = [first.manifest, second.manifest];
    const inputs = yield* Effect.forEach(differences(comparedInputs(a), comparedInputs(b)), (difference) => {
      // Data files never get a patch, because they may hold patients' text.
      const files = [a, b]
        .flatMap(sourcesOf)
        .filter(
          (file) =>
            (file.role === "plug-in" ? pluginFileName(file) : file.role) === difference.name && file.role !== "data",
        );
      return Effect.map(patchOf(files), (patch) => ({ ...difference, patch }));
    });

    const sameRows = nodesOf(a, "instances")[0]?.output.digest === nodesOf(b, "instances")[0]?.output.digest;
    const match = sameRows ? undefined : yield* matchStoredRows(a, b);
    const { added = 0, removed = 0, changed = 0 } = match ?? {};
    const comparable = sameRows || match !== undefined;
    return {
      first: { manifest: first.id, name: a.name },
      second: { manifest: second.id, name: b.name },
      inputs,
      correction: correctionBetween(a, b, false) ?? correctionBetween(b, a, false) ?? null,
      steps: changedSteps(a, b),
      scores: [...new Set([...a.metrics, ...b.metrics])].map((metric) => ({
        metric,
        first: a.scores[metric]?.mean ?? null,
        second: b.scores[metric]?.mean ?? null,
      })),
      rows: comparable ? { added, removed, changed } : null,
      instances: comparable ? yield* changedInstances(a, b, (id) => (match ? match.pairs.get(id) : id)) : null,
    };
  });
