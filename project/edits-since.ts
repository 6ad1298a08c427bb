// Compares logged results with the project's files as they are now. It downloads nothing.
import { resolve } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import type { InputError } from "../base/input-error.ts";
import { getOrMake } from "../base/memo.ts";
import { type Notes, noNotes } from "../base/notes.ts";
import { type Location, loadBenchmark, type Paths, peekBenchmark, readDefinition } from "../benchmarks/benchmark.ts";
import { digestOfFile } from "../cache/blobs.ts";
import type { BlobDigest } from "../cache/digest.ts";
import { digestOfPack } from "../cache/pack.ts";
import { citeFile, citeModel } from "../manifests/describe.ts";
import { differences, type Inputs, type ModelInputs, namedInputs } from "../manifests/inputs.ts";
import { readSourcePins } from "../manifests/lock.ts";
import type { Manifest } from "../manifests/manifest.ts";
import type { Model } from "../models/model.ts";
import type { Sampling } from "../models/protocol.ts";
import { JUDGE_SAMPLING } from "../stages/annotate/annotate.ts";
import { namesToPack } from "../stages/download/local-files.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import { defaultJudges } from "./default-judges.ts";
import { findModel, type Project } from "./project.ts";

/** The names of the inputs that were edited. Null if none is known to be, but some could not be read. */
export type Edits = readonly string[] | null;

type EditsSince = (manifest: Manifest, location: Location, paths?: Paths) => Effect.Effect<Edits>;

const once = <A, E, R>(known: Map<string, A>, key: string, make: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
  Effect.suspend(() =>
    known.has(key) ? Effect.succeed(known.get(key) as A) : Effect.tap(make, (value) => known.set(key, value)),
  );

/** Many results cite the same files and models, so what it gives reads each once. */
export const editsIn = (project: Project): EditsSince => {
  const digests = new Map<string, string>();
  const models = new Map<string, Option.Option<Model>>();
  const benchmarks = new Map<string, Benchmark>();
  const locks = new Map<string, Effect.Effect.Success<ReturnType<typeof readSourcePins>>>();
  const fileDigest = (path: string): BlobDigest => getOrMake(digests, path, () => digestOfFile(path)) as BlobDigest;

  const sourceDigest = ({ origin }: Benchmark["sources"][number]): BlobDigest | undefined => {
    if (origin.kind !== "files") return origin.kind === "file" ? fileDigest(origin.file.path) : undefined;
    const { path } = origin.folder;
    const members = (): { name: string; path: string }[] =>
      namesToPack(path, origin.glob, project.store).map((name) => ({ name, path: resolve(path, name) }));
    return getOrMake(digests, JSON.stringify(origin), () => digestOfPack(members())) as BlobDigest;
  };

  /** Where the project has no default jury, the result's entry named its own. */
  const judgesOf = (
    manifest: Manifest,
    location: Location,
    { jury }: Benchmark,
    { juryConfig }: Paths,
  ): Effect.Effect<readonly string[], InputError, Notes> =>
    Effect.gen(function* () {
      const namesOf = (judges: readonly { name: string }[] = []): string[] => judges.map(({ name }) => name);
      if (!jury || (yield* peekBenchmark(location))?.metrics?.some(({ judges }) => judges))
        return namesOf(jury?.judges);
      const found = defaultJudges(project, juryConfig, {});
      return yield* juryConfig ? found : Effect.orElseSucceed(found, () => namesOf(manifest.jury?.judges));
    });

  const compare = (manifest: Manifest, location: Location, paths: Paths): Effect.Effect<Edits, unknown, Notes> =>
    Effect.gen(function* () {
      const given = manifest.arguments ?? {};
      const benchmark = yield* once(
        benchmarks,
        JSON.stringify([location.path, manifest.benchmark.digest, given, paths, [...(paths.scoreFiles ?? [])]]),
        loadBenchmark({ ...project, needsJudges: false }, location, given, paths),
      );
      const { file, template, sources, jury, sampling } = benchmark;
      let isWhole = true;
      const asItIs = (name: string, how: Sampling, cited?: ModelInputs): Effect.Effect<ModelInputs, never, Notes> =>
        Effect.map(once(models, name, Effect.option(findModel(project, name, {}))), (found) => {
          isWhole &&= Option.isSome(found);
          return Option.isSome(found) ? citeModel(found.value, how) : { ...(cited ?? manifest.model), name };
        });
      const judges = yield* Effect.forEach(yield* judgesOf(manifest, location, benchmark, paths), (name) =>
        asItIs(
          name,
          JUDGE_SAMPLING,
          manifest.jury?.judges.find((judge) => judge.name === name),
        ),
      );
      const model = yield* asItIs(manifest.model.name, sampling, manifest.model);
      const moderator =
        manifest.moderator &&
        (yield* asItIs(project.file?.value.moderator ?? manifest.moderator.name, JUDGE_SAMPLING, manifest.moderator));
      const pins = yield* once(locks, project.lock.path, readSourcePins(project.lock));
      const now = yield* Effect.try(
        (): Inputs => ({
          ...manifest,
          benchmark: { ...manifest.benchmark, ...citeFile(file) },
          data: Arr.map(manifest.data, (cited, index) => {
            const source = sources[index];
            const digest = source && (sourceDigest(source) ?? (pins[source.cited]?.digest as BlobDigest | undefined));
            return { ...cited, digest: digest ?? cited.digest };
          }),
          prompt: citeFile(template),
          plugins: manifest.plugins?.map((plugin) => ({
            ...plugin,
            files: Arr.map(plugin.files, (cited) => ({
              ...cited,
              digest: fileDigest(resolve(project.root, cited.file)),
            })),
          })),
          model,
          ...(moderator && { moderator }),
          jury: jury && manifest.jury ? { ...manifest.jury, prompt: citeFile(jury.template), judges } : manifest.jury,
        }),
      );
      // A judge that joins or leaves differs in every setting, and is named once.
      const names = differences(namedInputs(manifest), namedInputs(now)).map(({ name }) =>
        name.replace(/^(judge .+) (endpoint|headers|parameter \S+)$/, "$1"),
      );
      return names.length > 0 || isWhole ? [...new Set(names)] : null;
    });

  return (manifest, location, paths = {}) =>
    compare(manifest, location, paths).pipe(
      Effect.orElse(() =>
        Effect.map(readDefinition(location), ({ file }) =>
          citeFile({ ...file, cited: "" }).digest === manifest.benchmark.digest ? null : ["benchmark file"],
        ),
      ),
      Effect.orElseSucceed(() => null),
      Effect.provide(noNotes),
    );
};
