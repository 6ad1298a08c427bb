// `titer report`: writes a suite's leaderboard as a static site.

import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { holdsPrivateText } from "../../base/access.ts";
import { userFile } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { failuresIn } from "../../cache/failures.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import type { ReadError } from "../../cache/records.ts";
import { Index } from "../../cache/sqlite-index.ts";
import { modelUnderTest } from "../../manifests/cited.ts";
import { transportOf } from "../../models/transport.ts";
import type { Project } from "../../project/project.ts";
import { type SelectedResult, textNote } from "../../report/bundle/select.ts";
import type { BundleReport } from "../../report/library-types.ts";
import type { ShownResult } from "../../report/site/result-files.ts";
import { siteFiles } from "../../report/site/site.ts";
import { checkFolder, writeSite } from "../../report/site/write.ts";
import type { Job } from "../in-project.ts";
import { runtimeOf } from "../run/runtime.ts";
import { dateFinder } from "./call-dates.ts";
import { type BoardFlags, withBoard } from "./leaderboard.ts";

export interface SiteReport extends Pick<BundleReport, "suite" | "path" | "files" | "bytes" | "results"> {
  /** The id of the leaderboard's manifest. */
  readonly manifest: string;
}

/** Each timed instance costs a look-up in the ledger, and a suite may have hundreds of results. */
const MAX_TIMED_INSTANCES = 100;

const withRuntimes = (results: readonly ShownResult[]): Effect.Effect<ShownResult[], LedgerError | ReadError, Blobs> =>
  Effect.forEach(results, (result) =>
    Effect.gen(function* () {
      const ledger = Option.getOrUndefined(yield* Effect.serviceOption(Ledger));
      const replies = modelUnderTest(result.manifest);
      if (
        !ledger ||
        !replies ||
        !transportOf(replies.model).isLanguageModel ||
        !(yield* allSound([replies.node.output]))
      )
        return result;
      const { mean } = yield* Effect.provideService(runtimeOf({ replies }, MAX_TIMED_INSTANCES), Ledger, ledger);
      return { ...result, runtime: mean };
    }),
  );

/** Adds what only this store knows about the calls: when they were made, how long they took, and why any failed. */
export const withCallDetails = (
  project: Project,
  results: readonly SelectedResult[],
): Effect.Effect<ShownResult[], LedgerError | ReadError, Blobs> =>
  Effect.gen(function* () {
    const index = Option.getOrUndefined(yield* Effect.serviceOption(Index));
    const failures = index && (yield* failuresIn(index));
    const findDates = yield* dateFinder(
      project,
      results.map(({ line }) => line),
    );
    return yield* withRuntimes(
      results.map((result) => ({ ...result, failures, date: result.line.date, findCalls: findDates(result.manifest) })),
    );
  });

export const report = (project: Project, flags: BoardFlags & { readonly output: string }): Job<SiteReport> =>
  Effect.gen(function* () {
    const folder = userFile(resolve(project.cwd, flags.output), project.cwd);
    yield* checkFolder(folder);
    return yield* withBoard(project, flags, (board, results) =>
      Effect.gen(function* () {
        yield* Effect.forEach(
          results.flatMap((result) => textNote(result, folder.shown) ?? []),
          warn,
        );
        return {
          suite: board.suite,
          manifest: board.manifest,
          path: folder.shown,
          ...(yield* writeSite(
            folder,
            siteFiles(board, yield* withCallDetails(project, results)),
            results.some(holdsPrivateText),
          )),
          results: results.map(({ id, manifest, text }) => ({ name: manifest.name, manifest: id, text })),
        };
      }),
    );
  });
