// Results are kept by the benchmark's name, so only one file or plug-in may use each name. This file checks that.

import * as Effect from "effect/Effect";
import { type InputError, inputError } from "../base/errors.ts";
import type { UserFile } from "../base/user-file.ts";
import { quoted } from "../base/wording.ts";
import { type BenchmarkLocation, peekDefinition } from "../benchmarks/definition.ts";
import { identityOf, locateLogged } from "../benchmarks/locate.ts";
import type { LogLine } from "../manifests/results.ts";
import type { Benchmark } from "../stages/run-spec.ts";
import type { Project } from "./project.ts";

const nameTaken = (benchmark: Benchmark, other: UserFile): InputError =>
  inputError(
    benchmark.placeOf("name"),
    `${benchmark.file.shown} and ${other.shown} are both named ${quoted(benchmark.name)}, so one's results would displace the other's.`,
    "Give one another name.",
  );

/**
 * Another file that has results under this benchmark's name, and still has that name. A file that was only moved is
 * not found, since it is no longer at the logged path.
 */
const earlierOwner = (
  project: Project,
  log: readonly LogLine[],
  benchmark: Benchmark,
  own: string,
): Effect.Effect<BenchmarkLocation | undefined> =>
  Effect.gen(function* () {
    for (const logged of new Set(log.filter((line) => line.benchmark === benchmark.name).map(({ file }) => file))) {
      const other = yield* locateLogged(project, logged);
      if (other && identityOf(other) !== own && (yield* peekDefinition(other))?.name === benchmark.name) return other;
    }
    return undefined;
  });

type Claim = (location: BenchmarkLocation, benchmark: Benchmark) => Effect.Effect<void, InputError>;

/** Gives a function that claims a benchmark's name for its file. It fails if another file has that name. */
export const nameClaims = (project: Project, log: readonly LogLine[]): Claim => {
  const owners = new Map<string, BenchmarkLocation>();
  return (location: BenchmarkLocation, benchmark: Benchmark): Effect.Effect<void, InputError> =>
    Effect.gen(function* () {
      const identity = identityOf(location);
      const owner = owners.get(benchmark.name) ?? (yield* earlierOwner(project, log, benchmark, identity)) ?? location;
      owners.set(benchmark.name, owner);
      if (identityOf(owner) !== identity) return yield* nameTaken(benchmark, owner);
    });
};
