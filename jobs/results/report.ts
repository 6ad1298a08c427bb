// Shows a suite's leaderboard, as files or on localhost.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { warn } from "../../base/notes.ts";
import { userFile } from "../../base/user-file.ts";
import { allSound, type Blobs } from "../../cache/blobs.ts";
import { digestOf } from "../../cache/digest.ts";
import { Ledger, type LedgerError } from "../../cache/ledger.ts";
import type { ReadError } from "../../cache/records.ts";

import { respondentsOf } from "../../manifests/cited.ts";
import type { Project } from "../../project/project.ts";
import { textNote } from "../../report/bundle/select.ts";
import type { ShownResult } from "../../report/site/result-files.ts";
import { type Site, serveSite } from "../../report/site/server.ts";
import { siteFiles, siteOnDemand } from "../../report/site/site.ts";
import { checkFolder, writeSite } from "../../report/site/write.ts";
import type { Bundled } from "../exchange/bundle.ts";
import type { Job } from "../in-project.ts";
import { runtimeOf } from "../run/runtime.ts";
import { type BoardFlags, withBoard } from "./leaderboard.ts";

export interface Reported extends Pick<Bundled, "suite" | "path" | "files" | "bytes" | "results"> {
  /** The leaderboard's own. */
  readonly manifest: string;
}

export interface Serving {
  readonly suite: string;
  readonly url: string;
  /** Whether the address has a secret in it, as it shows text that is not public. */
  readonly secret: boolean;
}

/** Each costs a look-up in the ledger, and a suite may have hundreds of results. */
const MOST_TIMED = 100;

const timed = (results: readonly ShownResult[]): Effect.Effect<ShownResult[], LedgerError | ReadError, Blobs> =>
  Effect.forEach(results, (result) =>
    Effect.gen(function* () {
      const ledger = Option.getOrUndefined(yield* Effect.serviceOption(Ledger));
      const [replies] = respondentsOf(result.manifest);
      if (!ledger || !replies || replies.model.api === "built-in" || !(yield* allSound([replies.node.output])))
        return result;
      const { mean } = yield* Effect.provideService(runtimeOf({ replies }, MOST_TIMED), Ledger, ledger);
      return { ...result, runtime: mean };
    }),
  );

export const report = (project: Project, flags: BoardFlags & { readonly output: string }): Job<Reported> =>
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
          ...(yield* writeSite(folder, siteFiles(board, yield* timed(results)))),
          results: results.map(({ id, manifest, text }) => ({ name: manifest.name, manifest: id, text })),
        };
      }),
    );
  });

const isSame = (a: string, b: string): boolean => timingSafeEqual(Buffer.from(digestOf(a)), Buffer.from(digestOf(b)));

/**
 * Runs until it is interrupted. Any user of the machine can reach loopback, so the root has only what a static report
 * would, and the rest of the text is in a folder whose name is a secret.
 */
export const serve = (
  project: Project,
  { suite, schemaPath, port = 0 }: Omit<BoardFlags, "includeText"> & { readonly port?: number | undefined },
  onReady: (serving: Serving) => void,
): Job<never> =>
  withBoard(project, { suite, schemaPath }, (board, selected) =>
    Effect.gen(function* () {
      const results = yield* timed(selected);
      const open = yield* siteOnDemand(board, results);
      const whole = yield* siteOnDemand(
        board,
        results.map((result) => ({ ...result, text: true })),
      );
      const secret = results.some(({ text }) => !text);
      const folder = `${randomBytes(16).toString("hex")}/`;
      const site: Site = (path) =>
        secret && isSame(path.slice(0, folder.length), folder) ? whole(path.slice(folder.length)) : open(path);
      const origin = yield* serveSite(site, port);
      onReady({ suite: board.suite, url: `${origin}/${secret ? folder : ""}`, secret });
      return yield* Effect.never;
    }).pipe(Effect.scoped),
  );
