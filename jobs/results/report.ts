// `titer report`: writes a suite's leaderboard as a static site, or serves it on localhost.

import { randomBytes, timingSafeEqual } from "node:crypto";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { holdsPrivateText } from "../../base/access.ts";
import { userFile } from "../../base/user-file.ts";
import { warn } from "../../base/warnings.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOf } from "../../cache/digest.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import type { ReadError } from "../../cache/records.ts";
import { modelUnderTest } from "../../manifests/cited.ts";
import { transportOf } from "../../models/transport.ts";
import type { Project } from "../../project/project.ts";
import { textNote } from "../../report/bundle/select.ts";
import type { ShownResult } from "../../report/site/result-files.ts";
import { type Site, serveSite } from "../../report/site/server.ts";
import { siteFiles, siteOnDemand } from "../../report/site/site.ts";
import { checkFolder, writeSite } from "../../report/site/write.ts";
import type { BundleReport } from "../export/bundle.ts";
import type { Job } from "../in-project.ts";
import { runtimeOf } from "../run/runtime.ts";
import { type BoardFlags, withBoard } from "./leaderboard.ts";

export interface SiteReport extends Pick<BundleReport, "suite" | "path" | "files" | "bytes" | "results"> {
  /** The id of the leaderboard's manifest. */
  readonly manifest: string;
}

export interface ServerInfo {
  readonly suite: string;
  readonly url: string;
  /** True if the URL contains a secret, because the site shows text that is not public. */
  readonly secret: boolean;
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
          ...(yield* writeSite(folder, siteFiles(board, yield* withRuntimes(results)), results.some(holdsPrivateText))),
          results: results.map(({ id, manifest, text }) => ({ name: manifest.name, manifest: id, text })),
        };
      }),
    );
  });

const equalInConstantTime = (a: string, b: string): boolean =>
  timingSafeEqual(Buffer.from(digestOf(a)), Buffer.from(digestOf(b)));

/**
 * Serves the site until it is interrupted. Any user of the machine can reach localhost, so the root path has only what
 * a static report would have. Text that is not public is served under a path with a random, secret name.
 */
export const serve = (
  project: Project,
  { suite, schemaPath, port = 0 }: Omit<BoardFlags, "includeText"> & { readonly port?: number | undefined },
  onReady: (serving: ServerInfo) => void,
): Job<never> =>
  withBoard(project, { suite, schemaPath }, (board, selected) =>
    Effect.gen(function* () {
      const results = yield* withRuntimes(selected);
      const publicSite = yield* siteOnDemand(board, results);
      const fullSite = yield* siteOnDemand(
        board,
        results.map((result) => ({ ...result, text: true })),
      );
      const secret = results.some(({ text }) => !text);
      const folder = `${randomBytes(16).toString("hex")}/`;
      const site: Site = (path) =>
        secret && equalInConstantTime(path.slice(0, folder.length), folder)
          ? fullSite(path.slice(folder.length))
          : publicSite(path);
      const origin = yield* serveSite(site, port);
      onReady({ suite: board.suite, url: `${origin}/${secret ? folder : ""}`, secret });
      return yield* Effect.never;
    }).pipe(Effect.scoped),
  );
