// `titer serve`: shows a suite on localhost, and follows the project as it changes.

import { randomBytes, timingSafeEqual } from "node:crypto";
import * as Effect from "effect/Effect";
import { type Warnings, warn } from "../../base/warnings.ts";
import { digestOf, digestOfJson, shortId } from "../../cache/digest.ts";
import { withResultBlobs } from "../../manifests/tags.ts";
import type { Release } from "../../pipeline/release.ts";
import { type Project, suiteOf } from "../../project/project.ts";
import { EmptySuite, type SelectedResult, selectResults } from "../../report/bundle/select.ts";
import { VERSION_PATH } from "../../report/site/data.ts";
import { type Site, serveSite } from "../../report/site/server.ts";
import { emptySite, isIndex, siteOnDemand } from "../../report/site/site.ts";
import type { Options } from "../../report/types.ts";
import { inProject, type Job } from "../in-project.ts";
import { type BoardFlags, withBoard } from "./leaderboard.ts";
import { withCallDetails } from "./report.ts";

export interface ServerInfo {
  readonly suite: string;
  readonly url: string;
  /** True if the URL contains a secret, because the site shows text that is not public. */
  readonly secret: boolean;
}

export interface ServeFlags extends Omit<BoardFlags, "includeText" | "tag"> {
  readonly port?: number | undefined;
}

/** The site for one state of the project. */
interface Snapshot {
  readonly suite: string;
  /** Differs whenever the site does. */
  readonly version: string;
  /** Identifies the results and whose text is public. It is much quicker to check than `version`. */
  readonly selection: string;
  readonly hasPrivateText: boolean;
  readonly publicSite: Site;
  readonly fullSite: Site;
}

const selectionOf = (results: readonly SelectedResult[]): string =>
  digestOfJson(results.map(({ id, text }) => [id, text]));

const NO_RESULTS = 'There are no results to show yet. They will appear here once "titer run" has made them.';
const UNREADABLE = 'The project can\'t be read at the moment. "titer serve" has printed why.';

/** Shows only a notice. The cause goes to the terminal, because any user of the machine can read the page. */
const emptySnapshot = (suite: string, notice: string, cause: Error): Effect.Effect<Snapshot, never, Warnings> => {
  const version = shortId(digestOf(notice));
  const site = emptySite(suite, { version, notice });
  const snapshot = { suite, version, selection: "", hasPrivateText: false, publicSite: site, fullSite: site };
  return Effect.as(warn(cause.message), snapshot);
};

const snapshotOf = (project: Project, flags: ServeFlags, previous?: Snapshot): Job<Snapshot> =>
  withBoard(project, flags, (board, selected) =>
    Effect.gen(function* () {
      const selection = selectionOf(selected);
      const version = shortId(digestOfJson([board.manifest, selection]));
      if (version === previous?.version) return previous;
      const results = yield* withCallDetails(project, selected);
      // The store is open only while a file is built, so that a server that is left running doesn't block `store gc`.
      const siteFor = (shown: typeof results): Site =>
        siteOnDemand(board, shown, { version }, (reading) => withResultBlobs(project, reading));
      return {
        suite: board.suite,
        version,
        selection,
        hasPrivateText: results.some(({ text }) => !text),
        publicSite: siteFor(results),
        fullSite: siteFor(results.map((result) => ({ ...result, text: true }))),
      };
    }),
  ).pipe(
    Effect.catchIf(
      (error) => error instanceof EmptySuite,
      (error) => emptySnapshot(suiteOf(project, flags.suite), NO_RESULTS, error),
    ),
  );

/** An open page asks for the version every few seconds. This limits the share of the time that goes to answering. */
const MAX_POLLING_SHARE = 0.1;

const equalInConstantTime = (a: string, b: string): boolean =>
  timingSafeEqual(Buffer.from(digestOf(a)), Buffer.from(digestOf(b)));

/**
 * Serves the site until it is interrupted. Any user of the machine can reach localhost, so the root path has only what
 * a static report would have. Text that is not public is served under a path with a random, secret name.
 */
export const serve = (options: Options, flags: ServeFlags, onReady: (serving: ServerInfo) => void): Job<never> =>
  Effect.gen(function* () {
    const warnings = yield* Effect.context<Warnings>();
    const inCurrentProject = <A extends object>(job: (project: Project) => Job<A>): Job<A> =>
      inProject(options, (text) => Effect.runSync(Effect.provide(warn(text), warnings)), job);

    let current = yield* inCurrentProject((project) => snapshotOf(project, flags));
    let nextCheck = 0;
    let printedAddress: string | undefined;
    const folder = `${randomBytes(16).toString("hex")}/`;

    const refresh = Effect.gen(function* () {
      const start = performance.now();
      current = yield* inCurrentProject((project) => snapshotOf(project, flags, current)).pipe(
        Effect.catchAll((error) => emptySnapshot(current.suite, UNREADABLE, error)),
      );
      nextCheck = start + (performance.now() - start) / MAX_POLLING_SHARE;
      if (current.hasPrivateText && printedAddress?.endsWith(folder) === false)
        yield* warn(
          `The suite has text that is not marked public, which is shown only at ${printedAddress}${folder} Keep that address to yourself.`,
        );
    });

    const hasSameSelection = inCurrentProject((project) =>
      selectResults(project, suiteOf(project, flags.suite), false).pipe(
        Effect.map((results) => ({ selection: selectionOf(results) })),
      ),
    ).pipe(Effect.match({ onSuccess: ({ selection }) => selection === current.selection, onFailure: () => false }));

    /** Before any data is served at the root, access is checked again: a benchmark may just have been made private. */
    const needsRefresh = (path: string, isSecret: boolean): Effect.Effect<boolean, never, Warnings | Release> => {
      if (isIndex(path)) return Effect.succeed(true);
      if (path === VERSION_PATH) return Effect.succeed(performance.now() >= nextCheck);
      return isSecret ? Effect.succeed(false) : Effect.negate(hasSameSelection);
    };

    const release = yield* Effect.context<Release>();
    const oneAtATime = (yield* Effect.makeSemaphore(1)).withPermits(1);
    const site: Site = (requested) =>
      Effect.gen(function* () {
        const isSecret = equalInConstantTime(requested.slice(0, folder.length), folder);
        const path = isSecret ? requested.slice(folder.length) : requested;
        if (yield* needsRefresh(path, isSecret)) yield* refresh;
        return yield* (isSecret ? current.fullSite : current.publicSite)(path);
      }).pipe(oneAtATime, Effect.provide(release));

    const { suite, hasPrivateText: secret } = current;
    printedAddress = `${yield* serveSite(site, flags.port ?? 0)}/${secret ? folder : ""}`;
    onReady({ suite, url: printedAddress, secret });
    return yield* Effect.never;
  }).pipe(Effect.scoped);
