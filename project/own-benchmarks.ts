// The benchmark files that the project's runs name or its folders hold, as they are today.
import * as Effect from "effect/Effect";
import type { Notes } from "../base/notes.ts";
import { type Location, peekBenchmark } from "../benchmarks/benchmark.ts";
import type { BenchmarkFile } from "../benchmarks/schema/benchmark-file.ts";
import { namedIn } from "./locate.ts";
import type { Project } from "./project.ts";
import { select } from "./selection.ts";

export type OwnBenchmark = BenchmarkFile & { readonly file: Location };

/**
 * The benchmarks that the project's runs name, or that its files and plug-ins define. Any that can't be read is left
 * out, since `run` is the command that reports that.
 */
export const ownBenchmarks = (project: Project): Effect.Effect<OwnBenchmark[], never, Notes> =>
  Effect.gen(function* () {
    const runs = yield* Effect.orElseSucceed(select(project, {}), () => []);
    const found = [...runs.map(({ file }) => file), ...(yield* namedIn(project)).map(({ location }) => location)];
    const files = [...new Map(found.map((file) => ["entry" in file ? file.shown : file.path, file])).values()];
    const declared = yield* Effect.forEach(files, peekBenchmark);
    return files.flatMap((file, index) => (declared[index] ? [{ ...declared[index], file }] : []));
  });
