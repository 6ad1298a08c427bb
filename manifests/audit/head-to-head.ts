// Reads head-to-head comparisons back: it finds them, verifies that they compare the results they name, and gives
// their figures.
import { basename } from "node:path";
import * as Effect from "effect/Effect";
import type { InputError } from "../../base/errors.ts";
import { pairedDifference } from "../../base/statistics/paired.ts";
import { SIGNIFICANCE_LEVEL } from "../../base/statistics/paired-test.ts";
import { type UserFile, userFile } from "../../base/user-file.ts";
import { type Warnings, warn } from "../../base/warnings.ts";
import { allSound, type Blobs, readBlob } from "../../cache/blobs.ts";
import { digestOf, digestOfJson } from "../../cache/digest.ts";
import { manifestName } from "../../cache/gc-roots.ts";
import type { ReadError } from "../../cache/records.ts";
import type { Release } from "../../pipeline/release.ts";
import { type Compared, definitionOf, firstRepliesOf, pairedOutputsOf, pairsOf } from "../head-to-head.ts";
import { logsUnder, manifestsUnder } from "../lookup.ts";
import type { Manifest } from "../manifest.ts";
import { type ManifestFile, readManifest } from "../manifest-file.ts";
import type { WinsAndLosses } from "./comparison.ts";
import type { AuditError } from "./outputs.ts";
import { clustersOf, valuesOf } from "./values.ts";
import { type ResultVerification, statusFrom } from "./verification.ts";
import { verifyResult } from "./verify.ts";

/** The two results that a comparison names, if both are among these. */
export const comparedAmong = <File extends ManifestFile>(
  { jury }: Manifest,
  results: readonly File[],
): readonly [File, File] | undefined => {
  const [first, second] = jury?.compares?.map((id) => results.find((result) => result.id === id)) ?? [];
  return first && second && [first, second];
};

/**
 * The project's comparisons of two of these results. They are in no log, because they are not runs of a suite. Verdicts
 * are only ever added, so of those with the same results, judges and template, the one with the most is the latest.
 */
export const headToHeadsOf = (
  { results: folder, cwd }: { readonly results: UserFile; readonly cwd: string },
  results: readonly ManifestFile[],
): Effect.Effect<ManifestFile[], InputError, Warnings> =>
  Effect.gen(function* () {
    const logged = new Set((yield* logsUnder(folder)).flat().map(({ manifest }) => manifestName(manifest)));
    const unlogged = (yield* manifestsUnder(folder)).filter((path) => !logged.has(basename(path)));
    const [errors, files] = yield* Effect.partition(unlogged, (path) => readManifest(userFile(path, cwd)));
    yield* Effect.forEach(errors, ({ message }) => warn(message));
    const judged = ({ manifest }: ManifestFile): number => manifest.scores[manifest.main_metric]?.n ?? 0;
    const keyOf = ({ manifest: { name, jury } }: ManifestFile): string =>
      digestOfJson([name, jury?.prompt.digest ?? "", JSON.stringify(jury?.judges.map(settingsOf))]);
    const byId = (a: ManifestFile, b: ManifestFile): number => (a.id < b.id ? -1 : 1);
    const found = files
      .filter(({ manifest }) => comparedAmong(manifest, results))
      .sort((a, b) => judged(a) - judged(b) || byId(a, b));
    return [...new Map(found.map((file) => [keyOf(file), file])).values()].sort(byId);
  });

const settingsOf = ({ name, endpoint, parameters }: Manifest["model"]): unknown[] => [name, endpoint, parameters];

/** Whether the comparison's files are those that the two results give. It is `undefined` if their text is not here. */
const followsFrom = (manifest: Manifest, compared: Compared): Effect.Effect<boolean | undefined, ReadError, Blobs> =>
  Effect.gen(function* () {
    const { jury, benchmark, data, model } = manifest;
    if (!jury || model.name !== firstRepliesOf(compared).name) return false;
    if (!(yield* allSound([jury.prompt, ...compared.flatMap((result) => pairedOutputsOf(result.manifest))])))
      return undefined;
    const pairs = yield* pairsOf(compared, (yield* readBlob(jury.prompt)).toString());
    const definition = definitionOf({ ...benchmark, judges: jury.judges.map(({ name }) => name) }, pairs);
    return digestOf(pairs.rows) === data[0].digest && digestOf(definition) === benchmark.digest;
  }).pipe(Effect.catchTag("InputError", "CheckFailed", () => Effect.succeed(false)));

/** Verifies the comparison as any result is verified, and also that its pairs come from two of `results`. */
export const verifyHeadToHead = (
  file: ManifestFile,
  results: readonly ManifestFile[],
  origin: Parameters<typeof verifyResult>[1],
): Effect.Effect<ResultVerification, InputError | ReadError, Blobs | Release> =>
  Effect.gen(function* () {
    const verification = yield* verifyResult(file, origin);
    const compared = comparedAmong(file.manifest, results);
    const follows = compared && (yield* followsFrom(file.manifest, compared));
    const names = compared?.map(({ manifest }) => manifest.name).join(" and ") ?? "the two results that it names";
    if (follows) verification.proved.push(`The pairs that were judged are the replies of ${names}.`);
    else if (follows === false) verification.failed.push(`The pairs that were judged are not the replies of ${names}.`);
    else
      verification.not_proved.push(
        `That the pairs that were judged are the replies of ${names}. That needs both results, with their text.`,
      );
    const isUnchecked = verification.status === "unchecked" && follows !== false;
    return { ...verification, status: isUnchecked ? "unchecked" : statusFrom(verification) };
  });

/** Wins are tested against losses as `titer compare` tests two scores of right and wrong. */
export const winsAndLossesOf = (manifest: Manifest): Effect.Effect<WinsAndLosses, AuditError, Blobs> =>
  Effect.gen(function* () {
    const clusters = yield* clustersOf(manifest);
    const judged = [...(yield* valuesOf(manifest))].flatMap(([id, [values]], at) =>
      values?.wins === undefined
        ? []
        : [{ first: values.wins ?? 0, second: values.losses ?? 0, cluster: clusters.get(id) ?? at }],
    );
    const n = judged.length;
    const [wins, losses] = [judged.filter(({ first }) => first).length, judged.filter(({ second }) => second).length];
    const test = n > 0 ? pairedDifference(judged) : undefined;
    const asRate = (difference: number): number => (1 + difference) / 2;
    const { mean = null, n: asked = 0, ci95 = null } = manifest.scores.order_changed ?? {};
    return {
      n,
      missing: manifest.sample.instances - n,
      wins,
      ties: n - wins - losses,
      losses,
      win_rate: n > 0 ? (n + wins - losses) / (2 * n) : null,
      ci95: test?.ci95 ? [asRate(test.ci95[0]), asRate(test.ci95[1])] : null,
      p_value: test?.p ?? null,
      distinguishable: test !== undefined && test.p < SIGNIFICANCE_LEVEL,
      order_changed: { mean, n: asked, ci95 },
    };
  });
